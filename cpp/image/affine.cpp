#include "image/affine.hpp"

#include <cmath>

namespace posecue {
namespace {

// A run of pixels shares one shift, which makes it a vector loop. A turn of a degree errs by 0.1.
constexpr int kRun = 16;

}  // namespace

void align(const Picture& before, const Picture& after, const Affine& motion,
           View<std::uint8_t> aligned) {
  const int width = before.width(), height = before.height();
  const float half = 0.5f * width;
  for (int y = 0; y < height; ++y) {
    std::uint8_t* out = aligned.data + y * aligned.stride;
    std::copy_n(after.row(y), width, out);
    for (int start = 0; start < width; start += kRun) {
      const float at_x = (start + 0.5f * kRun) / half - 1, at_y = (y + 0.5f - 0.5f * height) / half;
      const auto sixteenths = [&](float length) {
        return int(std::lrint(std::clamp(-length, -4.0f, 4.0f) * half * 16));
      };
      const int dx = sixteenths(motion.across(at_x, at_y)),
                dy = sixteenths(motion.down(at_x, at_y));
      const int shift = dx >> 4, row = y + (dy >> 4);
      const std::uint16_t right = dx & 15, left = 16 - right, lower = dy & 15, upper = 16 - lower;
      if (row < 0 || row + (lower > 0) >= height) continue;
      const int first = std::max(start, -shift);
      const int count = std::min({start + kRun, width, width - shift - (right > 0)}) - first;
      if (count <= 0) continue;
      const std::uint8_t *top = before.row(row) + first + shift, *bottom = top + before.stride();
      std::uint8_t run[kRun];
      for (int i = 0; i < kRun; ++i) {
        run[i] = std::uint16_t((top[i] * left + top[i + 1] * right) * upper +
                               (bottom[i] * left + bottom[i + 1] * right) * lower + 128) >>
                 8;
      }
      count == kRun ? std::copy_n(run, kRun, out + first) : std::copy_n(run, count, out + first);
    }
  }
}

}  // namespace posecue
