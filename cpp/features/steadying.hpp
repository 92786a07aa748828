// Decides whether it was the camera that moved, and if so takes its motion out of the last frame.
#pragma once

#include <optional>

#include "features/camera_fit.hpp"

namespace posecue {

class Steadying {
 public:
  Steadying(const Kernels& kernels, const Octaves& layout);

  void reset() { frames_still_ = kLongAgo, motion_ = {}; }
  // `before` as the camera would see it now. With a still camera it is `before` itself, at the
  // cost of two passes over the blocks.
  const Octaves& steady(const Octaves& before, const Octaves& after);

  bool has_moved() const { return frames_still_ == 0; }
  const Affine& motion() const { return motion_; }
  // What a shift of one pixel at half the working size would change in each block of `after`.
  const Plane<std::uint16_t>& edges() const { return edges_; }

 private:
  static constexpr int kLongAgo = 45;  // frames

  bool rim_has_changed(const Picture& before, const Picture& after);
  bool witnesses_agree() const;

  const Kernels& kernels_;
  Plane<std::uint16_t> differences_, edges_;
  // Made when the camera is first suspected, which for most is never.
  std::optional<CameraFit> fit_;
  std::optional<Octaves> aligned_;
  Affine motion_;
  int frames_still_ = kLongAgo;
};

}  // namespace posecue
