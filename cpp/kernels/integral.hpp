// Reads an integral image between its points.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

struct Edge {
  int point;
  float share;
};

inline Edge edge_at(float position, int points) {
  position = std::clamp(position, 0.0f, points - 1.0f);
  const int point = std::min(int(position), points - 2);
  return {point, position - point};
}

inline Floats sum_at(View<const float> sums, int channels, Edge column, Edge row, int lane) {
  const float* top = sums.data + row.point * sums.stride + column.point * channels + lane;
  const float* bottom = top + sums.stride;
  return lerp(lerp(load(top), load(top + channels), column.share),
              lerp(load(bottom), load(bottom + channels), column.share), row.share);
}

}  // namespace
}  // namespace posecue
