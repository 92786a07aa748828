// Where the picture changed by more than its noise, in blocks of 4x4 working pixels.
#pragma once

#include "image/plane.hpp"

namespace posecue {

inline constexpr int kBlockPixels = 4;

// Counts marked blocks in any rectangle, in constant time.
class BlockCounts {
 public:
  BlockCounts(int width, int height) : sums_(width + 1, height + 1) {}

  template <class IsMarked>
  void mark(IsMarked is_marked) {
    const int width = sums_.width() - 1;
    for (int y = 0; y + 1 < sums_.height(); ++y) {
      const int* above = sums_.row(y);
      int *sums = sums_.row(y + 1), in_row = 0;
      for (int x = 0; x < width; ++x) sums[x + 1] = above[x + 1] + (in_row += is_marked(x, y));
    }
  }

  // The far edges are exclusive, and the rectangle may reach beyond the picture.
  int within(int x0, int y0, int x1, int y1) const {
    const auto column = [&](int x) { return std::clamp(x, 0, sums_.width() - 1); };
    const auto row = [&](int y) { return sums_.row(std::clamp(y, 0, sums_.height() - 1)); };
    return row(y1)[column(x1)] - row(y1)[column(x0)] - row(y0)[column(x1)] + row(y0)[column(x0)];
  }
  int total() const { return sums_.row(sums_.height() - 1)[sums_.width() - 1]; }

 private:
  Plane<int> sums_;
};

class Changes {
 public:
  // The size is in blocks. All pictures are at half the working size, two pixels a block.
  Changes(const Kernels& kernels, int width, int height);

  void start(const Picture& first);
  // `edges` is given where `before` was resampled, which by itself changes them a little.
  void update(const Picture& before, const Picture& after, const Plane<std::uint16_t>* edges);

  // Frames since each block last moved: 0 for this one.
  const Plane<std::uint8_t>& ages() const { return ages_; }
  bool any_moved_now() const { return any_moved_now_; }
  // Blocks that moved lately: the places worth a search.
  const BlockCounts& moving() const { return moving_; }
  // Blocks that have strayed since they were last reported here, however slowly.
  const BlockCounts& stale() const { return stale_; }

 private:
  int noise_limit() const;

  const Kernels& kernels_;
  Picture reference_;
  Plane<std::uint16_t> differences_;
  Plane<std::uint8_t> ages_;
  BlockCounts moving_, stale_;
  bool any_moved_now_ = false;
};

}  // namespace posecue
