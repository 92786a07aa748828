#include <cstring>

#include "bindings/bindings.hpp"
#include "render/rasteriser.hpp"

namespace posecue {
namespace {

using Bytes = Array<std::uint8_t>;
using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;

constexpr py::ssize_t kCapsuleFloats = sizeof(Capsule) / sizeof(float);

Bytes draw(const Bytes& background, const Floats& rows, const Bytes& tiles,
           const Vector3& towards_light, float ambient) {
  if (background.ndim() != 2 ||
      std::max(background.shape(0), background.shape(1)) > kLongestFrameSide) {
    throw py::value_error("background must be [height, width], each at most 16384");
  }
  if (rows.ndim() != 2 || rows.shape(1) != kCapsuleFloats) {
    throw py::value_error("capsules must be [count, CAPSULE_FLOATS]");
  }
  if (tiles.ndim() != 3 || tiles.shape(1) != Textures::kSide || tiles.shape(2) != Textures::kSide) {
    throw py::value_error("textures must be [count, TEXTURE_SIDE, TEXTURE_SIDE]");
  }
  std::vector<Capsule> capsules(rows.shape(0));
  if (!capsules.empty()) std::memcpy(capsules.data(), rows.data(), rows.nbytes());
  Bytes picture({background.shape(0), background.shape(1)}, background.data());
  const Canvas canvas{picture.mutable_data(), static_cast<int>(picture.shape(1)),
                      static_cast<int>(picture.shape(0))};
  const Textures textures{tiles.data(), static_cast<int>(tiles.shape(0))};
  {
    const py::gil_scoped_release released;
    draw_capsules(capsules, textures, {towards_light, ambient}, canvas);
  }
  return picture;
}

}  // namespace

void bind_render(py::module_& module) {
  module.attr("CAPSULE_FLOATS") = kCapsuleFloats;
  module.attr("TEXTURE_SIDE") = Textures::kSide;
  module.def("draw_capsules", &draw, "background"_a, "capsules"_a, "textures"_a, "towards_light"_a,
             "ambient"_a, "A copy of the background with the capsules drawn over it.");
}

}  // namespace posecue
