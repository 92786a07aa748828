#include "features/flow.hpp"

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
    : flow(width, height), rival(width, height), scratch(5, Plane<float>(width, height)) {}

Flow::Flow(const Kernels& kernels, const Octaves& layout) : kernels_(kernels) {
  for (int octave = kFinestOctave; octave < layout.count(); ++octave) {
    stages_.emplace_back(layout[octave].width() / 2, layout[octave].height() / 2);
  }
}

void Flow::clear() {
  for (Stage& stage : stages_) stage.flow.clear();
}

void Flow::choose(const FlowGrid& grid, Stage& stage) {
  float *cost = stage.scratch[0].row(0), *rival_cost = stage.scratch[1].row(0);
  kernels_.flow_cost(grid, stage.flow.planes(), cost);
  kernels_.flow_cost(grid, stage.rival.planes(), rival_cost);
  kernels_.flow_choose(grid, stage.flow.planes(), cost, stage.rival.planes(), rival_cost);
}

void Flow::update(const Octaves& before, const Octaves& after) {
  for (int i = int(stages_.size()) - 1; i >= 0; --i) {
    Stage& stage = stages_[i];
    const Plane<float>& layout = stage.flow.u;
    const FlowGrid grid{before[i + kFinestOctave].view(), after[i + kFinestOctave].view(),
                        layout.width(), layout.height(), layout.stride()};
    if (i + 1 < int(stages_.size())) {
      enlarge(stages_[i + 1].flow.u, stage.rival.u);
      enlarge(stages_[i + 1].flow.v, stage.rival.v);
      choose(grid, stage);
    }
    stage.rival.clear();
    choose(grid, stage);
    auto& s = stage.scratch;
    const NormalEquations equations{s[0].row(0), s[1].row(0), s[2].row(0), s[3].row(0),
                                    s[4].row(0)};
    for (int step = 0; step < kSteps; ++step) {
      kernels_.flow_step(grid, stage.flow.planes(), equations);
    }
  }
}

}  // namespace posecue
