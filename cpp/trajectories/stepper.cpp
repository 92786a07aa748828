#include "trajectories/stepper.hpp"

#include <utility>

namespace posecue {
namespace {

// What compression alone changes in a block of 2x2.
constexpr int kNoise = 10;
// A repeated frame differs this many times less than the pair before it did.
constexpr int kRepeatRatio = 8;

// The detector's flow would make foreground of noise in flat places.
constexpr FlowOptions kFlow{
    .finest_octave = 0, .widenings = 2, .rest_share = 0.1f, .rest_levels = 1};

void halve(const Plane<float>& fine, Plane<float>& coarse) {
  for (int y = 0; y < coarse.height(); ++y) {
    const float *top = fine.row(2 * y), *bottom = fine.row(2 * y + 1);
    float* out = coarse.row(y);
    for (int x = 0; x < coarse.width(); ++x) {
      out[x] = ((top[2 * x] + top[2 * x + 1]) + (bottom[2 * x] + bottom[2 * x + 1])) * 0.25f;
    }
  }
}

Differences gradients(const Plane<float>& plane, int per_cell) {
  return {plane.row(0) + 1, plane.row(0) - 1, plane.row(1),
          plane.row(-1),    plane.stride(),   per_cell};
}

}  // namespace

Stepper::Stepper(const Kernels& kernels, int width, int height)
    : kernels_(kernels),
      scaler_(kernels),
      earlier_(width, height),
      later_(earlier_),
      aligned_(earlier_),
      camera_(earlier_),
      flow_(kernels, earlier_, kFlow),
      differences_(width / 2, height / 2) {
  for (int octave = 0; octave < kTubeOctaves; ++octave) {
    greys_.emplace_back(width >> octave, height >> octave);
    zeros_.emplace_back((width >> octave) / 2, (height >> octave) / 2);
  }
}

bool Stepper::push(Pixels frame, bool is_bgr, Step& step) {
  scaler_.scale(frame, is_bgr, later_.base());
  if (has_earlier_ && is_repeat()) return false;
  later_.rebuild(kernels_);
  if (has_earlier_) {
    // The frames swap roles, so that the flow lies on the earlier one and leads forwards.
    step.camera = camera_.fit(later_, earlier_);
    step.fundamental.reset();
    align(later_[0], earlier_[0], step.camera, aligned_.base());
    aligned_.rebuild(kernels_);
    flow_.update(aligned_, earlier_);
    for (const auto axis : {&FlowField::u, &FlowField::v}) {
      Plane<float>&fine = step.layers[0].flow.*axis, &coarse = step.layers[1].flow.*axis;
      kernels_.median((flow_.field().*axis).view(), -1, fine.writable());
      halve(fine, coarse);
      fine.repeat_edges();
      coarse.repeat_edges();
    }
    for (int i = 0; i < kTubeOctaves; ++i) sum_orientations(i, step.layers[i]);
  }
  std::swap(earlier_, later_);
  return std::exchange(has_earlier_, true);
}

bool Stepper::is_repeat() {
  kernels_.block_differences(earlier_[0].view(), later_[0].view(), differences_.writable());
  std::int64_t change = 0;
  for (int y = 0; y < differences_.height(); ++y) {
    const std::uint16_t* row = differences_.row(y);
    for (int x = 0; x < differences_.width(); ++x) change += std::max(row[x] - kNoise, 0);
  }
  const bool repeats = change * kRepeatRatio < last_change_;
  // Never two in a row: then the scene has come to rest.
  last_change_ = repeats ? 0 : change;
  return repeats;
}

void Stepper::sum_orientations(int octave, Step::Layer& layer) {
  Plane<float>& grey = greys_[octave];
  for (int y = -1; y <= grey.height(); ++y) {
    std::copy_n(earlier_[octave].row(y) - 1, grey.width() + 2, grey.row(y) - 1);
  }
  const auto& [u, v] = layer.flow;
  const float* zero = zeros_[octave].row(0);
  const Differences fields[] = {gradients(grey, kCellPixels),
                                {u.row(0), zero, v.row(0), zero, u.stride(), 2},
                                gradients(u, 2),
                                gradients(v, 2)};
  kernels_.orientation_sums(fields,
                            {layer.values.data(), layer.columns, layer.rows, layer.sums().stride});
}

}  // namespace posecue
