#include "features/flow.hpp"

#include <span>

namespace posecue {
namespace {

constexpr int kSteps = 3;

void enlarge(const Plane<float>& coarse, Plane<float>& fine) {
  for (int y = 0; y < fine.height(); ++y) {
    const float* in = coarse.row(std::min(y / 2, coarse.height() - 1));
    float* out = fine.row(y);
    for (int x = 0; x < coarse.width(); ++x) out[2 * x] = out[2 * x + 1] = 2 * in[x];
    out[fine.width() - 1] = 2 * in[coarse.width() - 1];
  }
}

}  // namespace

Flow::Stage::Stage(int width, int height)
    : flow(width, height), rival(width, height), scratch(6, Plane<float>(width, height)) {}

Flow::Flow(const Kernels& kernels, const Octaves& layout, const FlowOptions& options)
    : kernels_(kernels), options_(options) {
  for (int octave = options.finest_octave; octave < layout.count(); ++octave) {
    stages_.emplace_back(layout[octave].width() / 2, layout[octave].height() / 2);
  }
}

void Flow::clear() {
  for (Stage& stage : stages_) stage.flow.clear();
}

void Flow::choose(const FlowGrid& grid, Stage& stage, bool is_rival_rest) {
  float *cost = stage.scratch[0].row(0), *rival_cost = stage.scratch[1].row(0);
  kernels_.flow_cost(grid, stage.flow.planes(), cost);
  kernels_.flow_cost(grid, stage.rival.planes(), rival_cost);
  if (is_rival_rest && (options_.rest_share > 0 || options_.rest_levels > 0)) {
    const float factor = 1 + options_.rest_share, levels = 4 * options_.rest_levels;
    for (int y = 0; y < grid.height; ++y) {
      for (float& own : std::span(cost + y * grid.stride, grid.width)) own = own * factor + levels;
    }
  }
  kernels_.flow_choose(grid, stage.flow.planes(), cost, stage.rival.planes(), rival_cost);
}

void Flow::update(const Octaves& before, const Octaves& after) {
  for (int i = int(stages_.size()) - 1; i >= 0; --i) {
    Stage& stage = stages_[i];
    const Plane<float>& layout = stage.flow.u;
    const FlowGrid grid{before[i + options_.finest_octave].view(),
                        after[i + options_.finest_octave].view(), layout.width(), layout.height(),
                        layout.stride()};
    if (i + 1 < int(stages_.size())) {
      enlarge(stages_[i + 1].flow.u, stage.rival.u);
      enlarge(stages_[i + 1].flow.v, stage.rival.v);
      choose(grid, stage, false);
    }
    stage.rival.clear();
    choose(grid, stage, true);
    auto& s = stage.scratch;
    const NormalEquations equations{s[0].row(0), s[1].row(0),        s[2].row(0), s[3].row(0),
                                    s[4].row(0), options_.widenings, s[5].row(0)};
    for (int step = 0; step < kSteps; ++step) {
      kernels_.flow_step(grid, stage.flow.planes(), equations);
    }
  }
}

}  // namespace posecue
