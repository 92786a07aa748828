// How the camera moved between two pictures, and the earlier one as if it had not.
#pragma once

#include "image/plane.hpp"

namespace posecue {

// How far the scene at each place of the later picture came. Places and lengths are in half
// widths from the centre, so one map serves every octave.
struct Affine {
  float u = 0, ux = 0, uy = 0, v = 0, vx = 0, vy = 0;

  float across(float x, float y) const { return u + ux * x + uy * y; }
  float down(float x, float y) const { return v + vx * x + vy * y; }
};

// Where the earlier picture does not reach, `aligned` shows the later one, and so no change.
void align(const Picture& before, const Picture& after, const Affine& motion,
           View<std::uint8_t> aligned);

}  // namespace posecue
