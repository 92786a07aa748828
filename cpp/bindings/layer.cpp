#include "bindings/bindings.hpp"
#include "learning/convolution.hpp"

namespace posecue {
namespace {

Array<float> convolved(const Array<float>& cells, const Array<float>& weights,
                       const Array<float>& bias, int step, bool rectify,
                       const std::string& target) {
  if (cells.ndim() != 4 || weights.ndim() != 4 || weights.size() == 0 || step < 1 ||
      cells.shape(1) != cells.shape(2) || weights.shape(0) != weights.shape(1) ||
      weights.shape(0) > cells.shape(1) || weights.shape(2) != cells.shape(3) ||
      weights.shape(3) != bias.size()) {
    throw py::value_error("the cells and the layer do not fit each other");
  }
  const int samples = cells.shape(0), side = cells.shape(1);
  const Convolution layer{span_of(weights),    span_of(bias), int(weights.shape(0)),
                          int(cells.shape(3)), step,          rectify};
  const Kernels& kernels = kernels_for(target);
  const int count = layer.result_side(side);
  Array<float> result({samples, count, count, int(bias.size())});
  float* to = result.mutable_data();
  {
    const py::gil_scoped_release released;
    convolve(kernels, layer, cells.data(), samples, side, to);
  }
  return result;
}

}  // namespace

void bind_layer(py::module_& module) {
  module.def("convolve", convolved, "cells"_a, "weights"_a, "bias"_a, "step"_a, "rectify"_a,
             "target"_a = "");
}

}  // namespace posecue
