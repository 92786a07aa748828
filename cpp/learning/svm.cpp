#include "learning/svm.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

namespace posecue {
namespace {

// Most examples are met with room to spare, so only every few passes look at all of them.
constexpr int kPassesPerCheck = 6;

void validate(const SvmProblem& p) {
  const auto fits = [&](const SvmOutput& o) {
    return o.row < 0 || (o.row < p.rows.height && o.shape >= 0 && o.motion >= 0 &&
                         o.shape < p.shape_weights.height && o.motion < p.motion_weights.height);
  };
  if (p.starts.empty() || p.starts.front() != 0 || p.starts.back() != int(p.outputs.size()) ||
      std::ranges::adjacent_find(p.starts, std::greater_equal{}) != p.starts.end() ||
      !std::ranges::all_of(p.outputs, fits)) {
    throw std::invalid_argument("an example or output is out of range");
  }
}

class Solver {
 public:
  Solver(const Kernels& kernels, const SvmProblem& problem)
      : kernels_(kernels), p_(problem), squares_(p_.outputs.size(), -1) {
    for (const View<float>& weights : {p_.shape_weights, p_.motion_weights}) {
      std::fill_n(weights.data, weights.height * weights.stride, 0.0f);
    }
    for (int example = 0; example + 1 < int(p_.starts.size()); ++example) {
      float on_rivals = 0;
      for (const SvmOutput& rival : outputs(example).subspan(1)) {
        add(rival, -rival.alpha);
        on_rivals += rival.alpha;
      }
      add(outputs(example)[0], on_rivals);
    }
  }

  // Moves weight from the example's least violating output to its most violating one. Returns
  // whether the example still bears on the solution.
  bool improve(int example) {
    const std::span<SvmOutput> all = outputs(example);
    score_all(all);
    const int up = int(std::ranges::max_element(values_) - values_.begin());
    int down = up;
    for (int i = 0; i < int(all.size()); ++i) {
      if (all[i].alpha > 0 && values_[i] < values_[down]) down = i;
    }
    if (down != up) {
      // Two outputs of one pose are alike, which this overrates, so the step errs on the short
      // side.
      const float curvature = square(all[up]) + square(all[down]);
      const float step = std::min(all[down].alpha, (values_[up] - values_[down]) / curvature);
      all[down].alpha -= step;
      all[up].alpha += step;
      add(all[down], step);
      add(all[up], -step);
    }
    return std::ranges::any_of(all.subspan(1), [](const SvmOutput& o) { return o.alpha > 0; });
  }

  SvmProgress progress() {
    double regulariser = 0, slack = 0, margin = 0;
    for (const View<float>& w : {p_.shape_weights, p_.motion_weights}) {
      regulariser += std::inner_product(w.data, w.data + w.height * w.stride, w.data, 0.0) / 2;
    }
    for (int example = 0; example + 1 < int(p_.starts.size()); ++example) {
      score_all(outputs(example));
      const float violation = std::ranges::max(values_) - values_[0];
      for (const SvmOutput& output : outputs(example)) {
        slack += output.alpha * violation;
        margin += output.alpha * output.loss;
      }
    }
    return {regulariser + slack, margin - regulariser};
  }

 private:
  std::span<SvmOutput> outputs(int example) const {
    return p_.outputs.subspan(p_.starts[example], p_.starts[example + 1] - p_.starts[example]);
  }

  // Calls visit(features, weights) for an output's shape and for its motion.
  template <class Visit>
  void for_halves(const SvmOutput& output, Visit visit) const {
    if (output.row < 0) return;
    const std::uint8_t* bytes = p_.rows.data + output.row * p_.rows.stride;
    const int split = p_.split;
    visit(ScaledRow{bytes, p_.scale, p_.centre, split},
          p_.shape_weights.data + output.shape * p_.shape_weights.stride);
    visit(ScaledRow{bytes + split, p_.scale + split, p_.centre + split, p_.rows.width - split},
          p_.motion_weights.data + output.motion * p_.motion_weights.stride);
  }

  void add(const SvmOutput& output, float amount) const {
    if (amount == 0) return;
    for_halves(output, [&](const ScaledRow& row, float* w) { kernels_.row_add(row, amount, w); });
  }

  void score_all(std::span<const SvmOutput> all) {
    values_.clear();
    for (const SvmOutput& output : all) {
      float value = output.loss;
      for_halves(output,
                 [&](const ScaledRow& row, float* w) { value += kernels_.row_dot(row, w); });
      values_.push_back(value);
    }
  }

  float square(const SvmOutput& output) {
    float& cached = squares_[&output - p_.outputs.data()];
    if (cached < 0) {
      cached = 0;
      for_halves(output, [&](const ScaledRow& row, float*) {
        features_.assign(row.size, 0);
        kernels_.row_add(row, 1, features_.data());
        cached += kernels_.row_dot(row, features_.data());
      });
    }
    return cached;
  }

  const Kernels& kernels_;
  const SvmProblem& p_;
  std::vector<float> squares_, values_, features_;
};

}  // namespace

SvmProgress solve_svm(const Kernels& kernels, const SvmProblem& problem, double tolerance,
                      int most_passes, std::uint32_t seed) {
  validate(problem);
  Solver solver(kernels, problem);
  std::mt19937 random(seed);
  std::vector<int> active;
  for (int pass = 1;; ++pass) {
    if (pass % kPassesPerCheck == 1) {
      active.resize(problem.starts.size() - 1);
      std::iota(active.begin(), active.end(), 0);
    }
    std::ranges::shuffle(active, random);
    std::erase_if(active, [&](int example) { return !solver.improve(example); });
    if (pass % kPassesPerCheck != 0 && pass < most_passes) continue;
    const SvmProgress progress = solver.progress();
    if (pass >= most_passes || progress.primal - progress.dual <= tolerance * progress.primal) {
      return progress;
    }
  }
}

}  // namespace posecue
