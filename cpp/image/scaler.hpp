// Brings a camera's frame to grey at the working size: halved while it is at least twice too
// large, so that every pixel counts, and then interpolated.
#pragma once

#include <deque>

#include "image/plane.hpp"

namespace posecue {

class Scaler {
 public:
  explicit Scaler(const Kernels& kernels) : kernels_(kernels) {}

  // `frame` is grey, or has three bytes (blue, green, red) a pixel.
  void scale(Pixels frame, bool is_bgr, View<std::uint8_t> result);

 private:
  View<std::uint8_t> buffer(std::size_t index, int width, int height);
  void interpolate(Pixels source, View<std::uint8_t> result);

  struct Tap {
    int index, share;  // the share, of 256, goes to the next pixel
  };
  static Tap tap(int position, int size, int source_size);

  const Kernels& kernels_;
  std::deque<Picture> buffers_;
  std::vector<Tap> columns_;
  std::vector<std::uint16_t> blended_;
};

}  // namespace posecue
