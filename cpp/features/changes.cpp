#include "features/changes.hpp"

#include <array>

namespace posecue {
namespace {

// Limits on a block's summed difference, in grey levels.
constexpr int kLeastLimit = 10, kGreatestLimit = 60;
// A hand stops for a moment at each turn of a wave.
constexpr int kMovingFrames = 3;
// Resampling errs at an edge as a shift of one pixel in this many would.
constexpr int kEdgeShare = 8;
constexpr std::uint8_t kLongAgo = 255;

}  // namespace

Changes::Changes(const Kernels& kernels, int width, int height)
    : kernels_(kernels),
      differences_(width, height),
      ages_(width, height),
      moving_(width, height),
      stale_(width, height) {}

void Changes::start(const Picture& first) {
  reference_ = first;
  for (int y = 0; y < ages_.height(); ++y) std::fill_n(ages_.row(y), ages_.width(), kLongAgo);
  ages_.repeat_edges();
  any_moved_now_ = false;
  moving_.mark([](int, int) { return false; });
  stale_.mark([](int, int) { return true; });
}

// The quietest quarter of the blocks shows the noise even when a person fills the frame.
// Gaussian noise stays under four times that quartile in 9,999 blocks of 10,000.
int Changes::noise_limit() const {
  std::array<int, kGreatestLimit / 4 + 1> counts{};
  int samples = 0;
  for (int y = 0; y < differences_.height(); y += 2) {
    for (int x = 0; x < differences_.width(); x += 3, ++samples) {
      ++counts[std::min<int>(differences_.row(y)[x], counts.size() - 1)];
    }
  }
  int quartile = 0;
  for (int seen = counts[0]; 4 * seen < samples;) seen += counts[++quartile];
  return std::max(4 * quartile, kLeastLimit);
}

void Changes::update(const Picture& before, const Picture& after,
                     const Plane<std::uint16_t>* edges) {
  kernels_.block_differences(before.view(), after.view(), differences_.writable());
  for (int y = 0; edges && y < differences_.height(); ++y) {
    std::uint16_t* __restrict differences = differences_.row(y);
    for (int x = 0; x < differences_.width(); ++x) {
      differences[x] = std::max(differences[x] - edges->row(y)[x] / kEdgeShare, 0);
    }
  }
  const int limit = noise_limit(), width = ages_.width();
  for (int y = 0; y < ages_.height(); ++y) {
    const std::uint16_t* differences = differences_.row(y);
    std::uint8_t* __restrict ages = ages_.row(y);
    for (int x = 0; x < width; ++x) {
      ages[x] = differences[x] > limit ? 0 : ages[x] + (ages[x] < kLongAgo);
    }
  }
  // Noise changes a lone block now and then, which is not worth a flow field.
  std::uint8_t youngest = kLongAgo;
  for (int y = 0; y < ages_.height(); ++y) {
    const std::uint8_t *ages = ages_.row(y), *below = ages_.row(y + 1);
    for (int x = 0; x < width; ++x) {
      const std::uint8_t beside =
          std::min(std::min(ages[x + 1], below[x]), std::min(below[x - 1], below[x + 1]));
      youngest = std::min(youngest, std::max(ages[x], beside));
    }
  }
  any_moved_now_ = youngest == 0;
  moving_.mark([&](int x, int y) { return ages_.row(y)[x] < kMovingFrames; });

  kernels_.block_differences(reference_.view(), after.view(), differences_.writable());
  stale_.mark([&](int x, int y) {
    if (differences_.row(y)[x] <= limit) return false;
    for (const int row : {2 * y, 2 * y + 1}) {
      std::copy_n(after.row(row) + 2 * x, 2, reference_.row(row) + 2 * x);
    }
    return true;
  });
}

}  // namespace posecue
