// A frame at the working size and at each half of that. Every other scale is sampled from these.
#pragma once

#include "image/plane.hpp"

namespace posecue {

class Octaves {
 public:
  Octaves(int width, int height) {
    for (; std::min(width, height) >= kShortestSide; width /= 2, height /= 2) {
      pictures_.emplace_back(width, height);
    }
  }

  int count() const { return int(pictures_.size()); }
  const Picture& operator[](int octave) const { return pictures_[octave]; }

  // Write the frame into base(), then call rebuild().
  View<std::uint8_t> base() { return pictures_[0].writable(); }
  void rebuild(const Kernels& kernels) {
    for (int octave = 0; octave < count(); ++octave) {
      if (octave > 0) kernels.halve(pictures_[octave - 1].view(), pictures_[octave].writable());
      pictures_[octave].repeat_edges();
    }
  }

 private:
  static constexpr int kShortestSide = 8;
  std::vector<Picture> pictures_;
};

}  // namespace posecue
