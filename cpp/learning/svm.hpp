// A structural SVM over a cache of cutting planes, solved in the dual one example at a time.
//
// An example has outputs: first the true one, then rivals, each of which should score lower by
// its loss. The example's rivals share one slack. An output is a stored row scored with one
// shape's weights (up to `split`) and one motion template's (the rest), or else the background,
// which scores 0.
#pragma once

#include <cstdint>
#include <span>

#include "simd/kernels.hpp"

namespace posecue {

struct SvmOutput {
  std::int32_t row;  // -1 for the background
  std::int32_t shape, motion;
  float loss;
  // The dual variable. An example's sum to its cost, which a new example puts on the true output.
  float alpha;
};

struct SvmProblem {
  View<const std::uint8_t> rows;
  int split;
  const float *scale, *centre;
  std::span<SvmOutput> outputs;
  std::span<const std::int32_t> starts;  // each example's first output, then the end
  View<float> shape_weights, motion_weights;
};

struct SvmProgress {
  double primal, dual;
};

// Starts from the alphas given, and stops when the duality gap is under `tolerance` of the primal
// or after `most_passes`. Throws std::invalid_argument when an index is out of range.
SvmProgress solve_svm(const Kernels& kernels, const SvmProblem& problem, double tolerance,
                      int most_passes, std::uint32_t seed);

}  // namespace posecue
