// One layer of the judge, with its outputs across the lanes.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

void layer_outputs(const LayerView& layer, const float* const* windows, std::ptrdiff_t row_stride,
                   float* outputs) {
  for (int lane = 0; lane < layer.outputs; lane += kLanes) {
    Floats sums[kBankBatch];
    std::fill_n(sums, kBankBatch, load(layer.bias + lane));
    const float* weights = layer.weights + lane;
    for (int row = 0; row < layer.rows; ++row) {
      const std::ptrdiff_t end = row * row_stride + layer.inputs_per_row;
      for (std::ptrdiff_t at = row * row_stride; at < end; ++at, weights += layer.outputs) {
        const Floats weight = load(weights);
#pragma GCC unroll 8
        for (int i = 0; i < kBankBatch; ++i) sums[i] += weight * windows[i][at];
      }
    }
    for (int i = 0; i < kBankBatch; ++i) {
      xsimd::max(sums[i], Floats(layer.least)).store_unaligned(outputs + i * layer.outputs + lane);
    }
  }
}

}  // namespace
}  // namespace posecue
