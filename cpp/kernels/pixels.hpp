// Byte loops that the compiler vectorises for each target.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

void bgr_to_grey(Pixels bgr, View<std::uint8_t> grey) {
  for (int y = 0; y < grey.height; ++y) {
    const std::uint8_t* __restrict in = bgr.data + y * bgr.stride;
    std::uint8_t* __restrict out = grey.data + y * grey.stride;
    for (int x = 0; x < grey.width; ++x) {
      out[x] = std::uint16_t(29 * in[3 * x] + 150 * in[3 * x + 1] + 77 * in[3 * x + 2] + 128) >> 8;
    }
  }
}

// A pixel pair as one number lets the compiler work in 16-bit lanes with no shuffle.
// A row may begin at an odd address, so it is never pointed at as such numbers.
inline std::uint16_t pair_at(const std::uint8_t* row, int x) {
  std::uint16_t pair;
  std::memcpy(&pair, row + 2 * std::ptrdiff_t(x), sizeof pair);
  return pair;
}

void halve(Pixels source, View<std::uint8_t> half) {
  for (int y = 0; y < half.height; ++y) {
    const std::uint8_t *top = source.data + 2 * y * source.stride, *bottom = top + source.stride;
    std::uint8_t* __restrict out = half.data + y * half.stride;
    for (int x = 0; x < half.width; ++x) {
      const std::uint16_t a = pair_at(top, x), b = pair_at(bottom, x);
      out[x] = std::uint16_t((a & 0xFF) + (a >> 8) + (b & 0xFF) + (b >> 8) + 2) >> 2;
    }
  }
}

inline std::uint16_t pair_difference(std::uint16_t a, std::uint16_t b) {
  return std::abs(std::int16_t((a & 0xFF) - (b & 0xFF))) +
         std::abs(std::int16_t((a >> 8) - (b >> 8)));
}

void block_differences(Pixels a, Pixels b, View<std::uint16_t> sums) {
  for (int y = 0; y < sums.height; ++y) {
    const std::uint8_t *a0 = a.data + 2 * y * a.stride, *a1 = a0 + a.stride;
    const std::uint8_t *b0 = b.data + 2 * y * b.stride, *b1 = b0 + b.stride;
    std::uint16_t* __restrict out = sums.data + y * sums.stride;
    for (int x = 0; x < sums.width; ++x) {
      out[x] = pair_difference(pair_at(a0, x), pair_at(b0, x)) +
               pair_difference(pair_at(a1, x), pair_at(b1, x));
    }
  }
}

}  // namespace
}  // namespace posecue
