// The SVM's two loops over a stored example.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

inline float feature(const ScaledRow& row, int i) {
  return row.bytes[i] * row.scale[i] - row.centre[i];
}

float row_dot(const ScaledRow& row, const float* weights) {
  // A fixed number of partial sums, so that the compiler may vectorise without reordering.
  constexpr int kSums = 4 * kMaxLanes;
  float sums[kSums] = {}, total = 0;
  int i = 0;
  for (; i + kSums <= row.size; i += kSums) {
    for (int k = 0; k < kSums; ++k) sums[k] += feature(row, i + k) * weights[i + k];
  }
  for (; i < row.size; ++i) total += feature(row, i) * weights[i];
  for (const float sum : sums) total += sum;
  return total;
}

void row_add(const ScaledRow& row, float amount, float* __restrict weights) {
  for (int i = 0; i < row.size; ++i) weights[i] += amount * feature(row, i);
}

}  // namespace
}  // namespace posecue
