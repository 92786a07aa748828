// A two-dimensional buffer with a border, and with slack after each row for whole vectors.
#pragma once

#include <algorithm>
#include <vector>

#include "simd/kernels.hpp"

namespace posecue {

template <class T>
class Plane {
 public:
  static constexpr int kBorder = 4;

  Plane(int width = 0, int height = 0)
      : width_(width),
        height_(height),
        stride_(width + 2 * kBorder + 2 * kMaxLanes),
        values_(stride_ * (height + 2 * kBorder)) {}

  int width() const { return width_; }
  int height() const { return height_; }
  std::ptrdiff_t stride() const { return stride_; }

  T* row(int y) { return values_.data() + (y + kBorder) * stride_ + kBorder; }
  const T* row(int y) const { return values_.data() + (y + kBorder) * stride_ + kBorder; }
  View<T> writable() { return {row(0), width_, height_, stride_}; }
  View<const T> view() const { return {row(0), width_, height_, stride_}; }

  void clear() { std::ranges::fill(values_, T{}); }

  void repeat_edges() {
    for (int y = 0; y < height_; ++y) {
      std::fill_n(row(y) - kBorder, kBorder, row(y)[0]);
      std::fill_n(row(y) + width_, kBorder, row(y)[width_ - 1]);
    }
    for (int i = 1; i <= kBorder; ++i) {
      std::copy_n(row(0) - kBorder, stride_, row(-i) - kBorder);
      std::copy_n(row(height_ - 1) - kBorder, stride_, row(height_ - 1 + i) - kBorder);
    }
  }

 private:
  int width_, height_;
  std::ptrdiff_t stride_;
  std::vector<T> values_;
};

using Picture = Plane<std::uint8_t>;

}  // namespace posecue
