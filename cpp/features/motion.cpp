#include "features/motion.hpp"

#include <cmath>

namespace posecue {
namespace {

constexpr float kMemorySeconds = 0.5f;
constexpr float kForgotten = 0.02f;  // blocks a second
constexpr int kChangedChannel = 14;
constexpr std::array<float, kMotionChannels> kHalfPoints = {5, 5, 5, 5, 5,    5,    5,    5,
                                                            3, 3, 3, 3, 1.0f, 1.0f, 0.5f, 20};

// Flow spreads into flat surroundings and noise has a flow of its own; neither changes pixels.
bool really_moved(const std::uint8_t* age, std::ptrdiff_t stride) {
  return (age[0] == 0) + (age[-1] == 0) + (age[1] == 0) + (age[-stride] == 0) +
             (age[stride] == 0) >=
         2;
}

}  // namespace

Motion::Motion(const Kernels& kernels, int width, int height)
    : kernels_(kernels),
      width_(width),
      height_(height),
      blocks_(width * height),
      sums_((width + 1) * (height + 1)) {}

void Motion::clear() {
  std::ranges::fill(blocks_, Block{});
  sums_are_current_ = false;
}

void Motion::update(const FlowField& flow, const Changes& changes, float seconds) {
  const float to_velocity = (1 << Flow::kFinestOctave) / (kBlockPixels * seconds);
  const float kept = std::exp(-seconds / kMemorySeconds);
  const Plane<std::uint8_t>& ages = changes.ages();
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      Block& block = blocks_[y * width_ + x];
      const std::uint8_t* age = ages.row(y) + x;
      const bool moved = changes.any_moved_now() && really_moved(age, ages.stride());
      if (!moved && !block.is_live) continue;
      block.before = block.now;
      block.now = moved ? Velocity{flow.u.row(y)[x] * to_velocity, flow.v.row(y)[x] * to_velocity}
                        : Velocity{};
      block.changed = *age < 2;
      const float along[] = {block.now.x, block.now.y, -block.now.x, -block.now.y};
      float remembered = 0;
      for (int i = 0; i < 4; ++i) {
        block.recent[i] = kept * block.recent[i] + (1 - kept) * std::max(along[i], 0.0f);
        remembered += block.recent[i];
      }
      block.is_live = moved || block.changed > 0 || remembered > kForgotten;
      if (!block.is_live) block = {};
    }
  }
  sums_are_current_ = false;
}

Motion::Channels Motion::channels(const Block& block) {
  Channels values{};
  for (const auto [x, y] : {block.now, block.before}) {
    const float along[] = {x, (x + y) * float(M_SQRT1_2), y, (y - x) * float(M_SQRT1_2)};
    for (int i = 0; i < 4; ++i) {
      values[i] += 0.5f * std::max(along[i], 0.0f);
      values[i + 4] += 0.5f * std::max(-along[i], 0.0f);
    }
    values[15] += 0.5f * std::sqrt(x * x + y * y);
  }
  std::ranges::copy(block.recent, values.begin() + 8);
  values[12] = std::min(block.recent[0], block.recent[2]);
  values[13] = std::min(block.recent[1], block.recent[3]);
  values[kChangedChannel] = block.changed;
  return values;
}

void Motion::integrate() {
  for (int y = 0; y < height_; ++y) {
    Channels in_row{};
    const Channels* __restrict above = &sums_[y * (width_ + 1) + 1];
    Channels* __restrict sums = &sums_[(y + 1) * (width_ + 1) + 1];
    for (int x = 0; x < width_; ++x) {
      if (const Block& block = blocks_[y * width_ + x]; block.is_live) {
        const Channels values = channels(block);
        for (int c = 0; c < kMotionChannels; ++c) in_row[c] += values[c];
      }
      for (int c = 0; c < kMotionChannels; ++c) sums[x][c] = above[x][c] + in_row[c];
    }
  }
  sums_are_current_ = true;
}

void Motion::pool(const Tile& tile) {
  if (!sums_are_current_) integrate();
  Channels half_points = kHalfPoints;
  for (int c = 0; c < kMotionChannels; ++c) {
    if (c != kChangedChannel) half_points[c] *= tile.cell_size;
  }
  const View<const float> sums{sums_[0].data(), width_ + 1, height_ + 1,
                               (width_ + 1) * kMotionChannels};
  kernels_.hof(sums, half_points.data(), tile);
}

}  // namespace posecue
