// One layer of a convolutional network, with square windows on square grids and no padding.
#pragma once

#include <span>

#include "simd/kernels.hpp"

namespace posecue {

struct Convolution {
  std::span<const float> weights;  // [window][window][inputs][outputs]
  std::span<const float> bias;     // [outputs]
  int window, inputs, step;
  bool rectify;

  int result_side(int side) const { return (side - window) / step + 1; }
};

// `cells` is [samples][side][side][inputs], and `result` [samples][result side, twice][outputs].
void convolve(const Kernels& kernels, const Convolution& layer, const float* cells, int samples,
              int side, float* result);

}  // namespace posecue
