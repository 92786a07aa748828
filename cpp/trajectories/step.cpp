#include "trajectories/step.hpp"

namespace posecue {

bool Step::is_textured(Point place, int octave) const {
  // Over 2x2 cells, as much as a gradient of about one grey level a pixel.
  constexpr float kLeastVotes = 48;
  const View<const float> sums = layers[octave].sums();
  const Point at = place * (1.0f / (kCellPixels << octave));
  const int column = std::clamp(int(at.x - 0.5f), 0, sums.width - 3);
  const int row = std::clamp(int(at.y - 0.5f), 0, sums.height - 3);
  const float* top = sums.data + row * sums.stride + column * kTubeChannels;
  const float* bottom = top + 2 * sums.stride;
  float votes = 0;
  for (int i = 0; i < kOrientations; ++i) {
    votes += (bottom[2 * kTubeChannels + i] - bottom[i]) - (top[2 * kTubeChannels + i] - top[i]);
  }
  return votes >= kLeastVotes;
}

}  // namespace posecue
