// What moved at each 4x4 block, ready to be pooled into cells of any size.
//
// Channels; angles turn from right (+x) towards down (+y):
//   0-7    HOF: the speed along 0, 45, ... 315 degrees, over the snippet's two flow fields
//   8-11   the same along 0, 90, 180 and 270 degrees, averaged over the last half second
//   12-13  to and fro: the lesser of right and left, and of down and up, from 8-11
//   14     the share of the cell that changed
//   15     the speed, on a scale that tells fast from very fast
// A cell holds 127 * m / (m + half) for a mean m. Speeds are in cells a second, so neither frame
// rate nor distance changes them.
#pragma once

#include <array>

#include "features/changes.hpp"
#include "features/flow.hpp"

namespace posecue {

class Motion {
 public:
  struct Velocity {
    float x = 0, y = 0;  // in blocks a second
  };

  Motion(const Kernels& kernels, int width, int height);

  void clear();
  void update(const FlowField& flow, const Changes& changes, float seconds);

  // The tile's cell size is in blocks.
  void pool(const Tile& tile);
  Velocity velocity(int x, int y) const { return blocks_[y * width_ + x].now; }

 private:
  using Channels = std::array<float, kMotionChannels>;
  struct Block {
    Velocity now, before;
    std::array<float, 4> recent{};
    float changed = 0;
    bool is_live = false;
  };
  static Channels channels(const Block& block);
  void integrate();

  const Kernels& kernels_;
  int width_, height_;
  std::vector<Block> blocks_;
  std::vector<Channels> sums_;
  bool sums_are_current_ = false;
};

}  // namespace posecue
