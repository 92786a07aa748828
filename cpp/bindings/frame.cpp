#include "bindings/bindings.hpp"

namespace posecue {

Pixels pixels_of(FrameArray& frame) {
  const bool is_bgr = frame.ndim() == 3 && frame.shape(2) == 3;
  if ((frame.ndim() != 2 && !is_bgr) || frame.size() == 0 ||
      std::max(frame.shape(0), frame.shape(1)) > kLongestFrameSide) {
    throw py::value_error(
        "a frame must be [height, width] or [height, width, 3], 1 to 16384 a side");
  }
  // Rows may lie anywhere, as a decoder's or a crop's do; pixels must be packed.
  if (frame.strides(1) != (is_bgr ? 3 : 1) || frame.strides(frame.ndim() - 1) != 1) {
    frame = Array<std::uint8_t>(frame);
  }
  return {frame.data(), int(frame.shape(1)), int(frame.shape(0)), frame.strides(0)};
}

}  // namespace posecue
