#include <limits>

#include "bindings/bindings.hpp"

namespace posecue {
namespace {

using namespace py::literals;

// Rows of `width` values, each filled up with zeros to `padded`.
std::vector<float> padded_rows(std::span<const float> values, int width, int padded) {
  std::vector<float> rows(values.size() / width * padded);
  for (std::size_t row = 0; row * width < values.size(); ++row) {
    std::copy_n(&values[row * width], width, &rows[row * padded]);
  }
  return rows;
}

Array<float> convolve(const Array<float>& cells, const Array<float>& weights,
                      const Array<float>& bias, int step, bool rectify, const std::string& target) {
  if (cells.ndim() != 4 || weights.ndim() != 4 || weights.size() == 0 || step < 1 ||
      cells.shape(1) != cells.shape(2) || weights.shape(0) != weights.shape(1) ||
      weights.shape(0) > cells.shape(1) || weights.shape(2) != cells.shape(3) ||
      weights.shape(3) != bias.size()) {
    throw py::value_error("the cells and the layer do not fit each other");
  }
  const int samples = cells.shape(0), side = cells.shape(1), inputs = cells.shape(3);
  const int window = weights.shape(0), outputs = bias.size(), count = (side - window) / step + 1;
  const int padded = (outputs + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  LayerView layer{weights.data(),  bias.data(), window,
                  window * inputs, padded,      rectify ? 0 : std::numeric_limits<float>::lowest()};
  std::vector<float> padded_weights, padded_bias, batch(kBankBatch * padded);
  if (padded != outputs) {
    layer.weights = (padded_weights = padded_rows(span_of(weights), outputs, padded)).data();
    layer.bias = (padded_bias = padded_rows(span_of(bias), outputs, padded)).data();
  }
  const Kernels& kernels = kernels_for(target);
  Array<float> result({samples, count, count, outputs});
  const float* from = cells.data();
  float* to = result.mutable_data();
  {
    const py::gil_scoped_release released;
    const std::ptrdiff_t places = std::ptrdiff_t(samples) * count * count;
    for (std::ptrdiff_t first = 0; first < places; first += kBankBatch) {
      const float* windows[kBankBatch];
      for (int i = 0; i < kBankBatch; ++i) {
        const std::ptrdiff_t place = std::min(first + i, places - 1), row = place / count;
        windows[i] =
            from +
            ((row / count * side + row % count * step) * side + place % count * step) * inputs;
      }
      kernels.layer_outputs(layer, windows, side * inputs, batch.data());
      for (int i = 0; i < std::min<std::ptrdiff_t>(kBankBatch, places - first); ++i) {
        to = std::copy_n(&batch[i * padded], outputs, to);
      }
    }
  }
  return result;
}

}  // namespace

void bind_layer(py::module_& module) {
  module.def("convolve", convolve, "cells"_a, "weights"_a, "bias"_a, "step"_a, "rectify"_a,
             "target"_a = "");
}

}  // namespace posecue
