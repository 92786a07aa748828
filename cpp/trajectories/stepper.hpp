// Turns frames into steps: fits the camera's motion, takes it out, and measures what is left.
#pragma once

#include "features/camera_fit.hpp"
#include "image/scaler.hpp"
#include "trajectories/step.hpp"

namespace posecue {

class Stepper {
 public:
  Stepper(const Kernels& kernels, int width, int height);

  // Writes no step, and says so, for the first frame and for one that repeats the last.
  bool push(Pixels frame, bool is_bgr, Step& step);

 private:
  bool is_repeat();
  void sum_orientations(int octave, Step::Layer& layer);

  const Kernels& kernels_;
  Scaler scaler_;
  Octaves earlier_, later_, aligned_;
  CameraFit camera_;
  Flow flow_;
  Plane<std::uint16_t> differences_;
  std::vector<Plane<float>> greys_, zeros_;  // for each octave
  bool has_earlier_ = false;
  std::int64_t last_change_ = 0;
};

}  // namespace posecue
