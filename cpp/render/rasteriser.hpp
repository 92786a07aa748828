// Draws shaded, textured, anti-aliased capsules over a grey picture.
#pragma once

#include <cstdint>
#include <span>

#include "render/capsule.hpp"

namespace posecue {

// Square tiles of grey levels, one after the other. They repeat in both directions.
struct Textures {
  static constexpr int kSide = 64;
  const std::uint8_t* texels;
  int count;
};

struct Light {
  Vector3 towards;  // In view space; its length is the light's strength.
  float ambient;
};

struct Canvas {
  std::uint8_t* pixels;  // Rows with no padding. Pixel centres are at whole coordinates.
  int width, height;
};

// Skips capsules that are not drawable or that name no texture.
void draw_capsules(std::span<const Capsule> capsules, const Textures& textures, const Light& light,
                   const Canvas& canvas);

}  // namespace posecue
