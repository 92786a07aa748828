// Dense trajectories at several scales, split into foreground and background.
//
// The last few steps are kept. A grid of points is laid on the oldest and followed through the
// rest, so nothing is described before it is known to be wanted. The grid shifts from frame to
// frame, and fills its own gaps over time.
#pragma once

#include "trajectories/descriptors.hpp"
#include "trajectories/stepper.hpp"

namespace posecue {

struct TracerOptions {
  int steps;       // of a whole trajectory
  int scales;      // sqrt(2) apart
  float spacing;   // of the finest grid, in pixels
  float alpha;     // the most that background moves: the sum of a whole trajectory's squared steps
  int most_tubes;  // foreground trajectories described for one frame
  int most_scene_points;
};

struct Trajectory {
  int index;  // of its path
  int scale;
  float displacement;  // as for alpha
  bool is_foreground;
};

// Throws std::invalid_argument for a size or option off limits, and for a call out of turn.
class Tracer {
 public:
  Tracer(const Kernels& kernels, int width, int height, const TracerOptions& options);

  // Whether the frame made a step. Call trace() before more than options.steps are held.
  bool push(Pixels frame, bool is_bgr);
  int held() const { return held_; }
  Step& newest();
  const TracerOptions& options() const { return options_; }

  // Follows the oldest step's points through all that are held, and lets go of that step.
  // What follows is of the last trace, and good until the next push.
  void trace();
  std::span<const Trajectory> trajectories() const { return trajectories_; }
  std::span<const Point> path(const Trajectory& trajectory) const {
    return {&paths_[trajectory.index * (traced_.size() + 1)], traced_.size() + 1};
  }
  // Whether a foreground trajectory starts in the same square of kCoverPixels.
  bool is_covered(const Trajectory& trajectory) const { return covered_[square_of(trajectory)]; }
  void describe_tube(const Trajectory& trajectory, std::uint8_t* bytes) const;
  void describe_scene(const Trajectory& trajectory, std::uint8_t* bytes) const;

 private:
  static constexpr int kCoverPixels = 16;

  Step& step(int age) { return ring_[(oldest_ + age) % ring_.size()]; }
  void seed();
  void follow();
  int square_of(const Trajectory& trajectory) const;

  const Kernels& kernels_;
  const int width_, height_;
  const TracerOptions options_;
  Stepper stepper_;
  std::vector<Step> ring_;
  int oldest_ = 0, held_ = 0;
  Point grid_shift_{0.5f, 0.5f};
  std::vector<const Step*> traced_;
  std::vector<Trajectory> trajectories_;
  std::vector<Point> paths_;
  std::vector<bool> covered_;
};

}  // namespace posecue
