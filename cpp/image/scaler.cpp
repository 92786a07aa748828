#include "image/scaler.hpp"

namespace posecue {

void Scaler::scale(Pixels frame, bool is_bgr, View<std::uint8_t> result) {
  std::size_t step = 0;
  const auto apply = [&](auto kernel, int width, int height) {
    const bool is_last = width == result.width && height == result.height;
    const View<std::uint8_t> next = is_last ? result : buffer(step++, width, height);
    kernel(frame, next);
    frame = {next.data, next.width, next.height, next.stride};
  };
  if (is_bgr) apply(kernels_.bgr_to_grey, frame.width, frame.height);
  while (frame.width >= 2 * result.width && frame.height >= 2 * result.height) {
    apply(kernels_.halve, frame.width / 2, frame.height / 2);
  }
  if (frame.width != result.width || frame.height != result.height) {
    interpolate(frame, result);
  } else if (frame.data != result.data) {
    for (int y = 0; y < result.height; ++y) {
      std::copy_n(frame.data + y * frame.stride, result.width, result.data + y * result.stride);
    }
  }
}

View<std::uint8_t> Scaler::buffer(std::size_t index, int width, int height) {
  if (index == buffers_.size()) buffers_.emplace_back();
  Picture& picture = buffers_[index];
  if (picture.width() != width || picture.height() != height) picture = Picture(width, height);
  return picture.writable();
}

Scaler::Tap Scaler::tap(int position, int size, int source_size) {
  const double at = std::clamp((position + 0.5) * source_size / size - 0.5, 0.0, source_size - 1.0);
  return {int(at), int((at - int(at)) * 256 + 0.5)};
}

void Scaler::interpolate(Pixels source, View<std::uint8_t> result) {
  columns_.resize(result.width);
  for (int x = 0; x < result.width; ++x) columns_[x] = tap(x, result.width, source.width);
  blended_.resize(source.width + 1);
  std::uint16_t* __restrict blended = blended_.data();
  const Tap* columns = columns_.data();
  for (int y = 0; y < result.height; ++y) {
    const Tap row = tap(y, result.height, source.height);
    const std::uint8_t* top = source.data + row.index * source.stride;
    const std::uint8_t* bottom = row.index + 1 < source.height ? top + source.stride : top;
    for (int x = 0; x < source.width; ++x) {
      blended[x] = top[x] * (256 - row.share) + bottom[x] * row.share;
    }
    std::uint8_t* __restrict out = result.data + y * result.stride;
    for (int x = 0; x < result.width; ++x) {
      const auto [index, share] = columns[x];
      out[x] = (blended[index] * (256 - share) + blended[index + 1] * share + (1 << 15)) >> 16;
    }
  }
}

}  // namespace posecue
