#include "learning/convolution.hpp"

#include <algorithm>
#include <limits>
#include <vector>

namespace posecue {
namespace {

// Rows of `width` values, each filled up with zeros to `padded`.
std::vector<float> padded_rows(std::span<const float> values, int width, int padded) {
  std::vector<float> rows(values.size() / width * padded);
  for (std::size_t row = 0; row * width < values.size(); ++row) {
    std::copy_n(&values[row * width], width, &rows[row * padded]);
  }
  return rows;
}

}  // namespace

void convolve(const Kernels& kernels, const Convolution& layer, const float* cells, int samples,
              int side, float* result) {
  const int outputs = int(layer.bias.size()), count = layer.result_side(side);
  const int padded = (outputs + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  LayerView view{.weights = layer.weights.data(),
                 .bias = layer.bias.data(),
                 .rows = layer.window,
                 .inputs_per_row = layer.window * layer.inputs,
                 .outputs = padded,
                 .least = layer.rectify ? 0 : std::numeric_limits<float>::lowest()};
  std::vector<float> padded_weights, padded_bias, batch(kBankBatch * padded);
  if (padded != outputs) {
    view.weights = (padded_weights = padded_rows(layer.weights, outputs, padded)).data();
    view.bias = (padded_bias = padded_rows(layer.bias, outputs, padded)).data();
  }
  const std::ptrdiff_t places = std::ptrdiff_t(samples) * count * count;
  for (std::ptrdiff_t first = 0; first < places; first += kBankBatch) {
    const float* windows[kBankBatch];
    for (int i = 0; i < kBankBatch; ++i) {
      const std::ptrdiff_t place = std::min(first + i, places - 1), row = place / count;
      const std::ptrdiff_t y = row / count * side + row % count * layer.step;
      windows[i] = cells + (y * side + place % count * layer.step) * layer.inputs;
    }
    kernels.layer_outputs(view, windows, side * layer.inputs, batch.data());
    for (int i = 0; i < std::min<std::ptrdiff_t>(kBankBatch, places - first); ++i) {
      result = std::copy_n(&batch[i * padded], outputs, result);
    }
  }
}

}  // namespace posecue
