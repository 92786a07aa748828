#include "render/rasteriser.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace posecue {
namespace {

// Surfaces closer than this in depth are blended, which smooths the line where they cross.
constexpr float kBlendDepth = 0.5f;

struct Fragment {
  Hit hit;
  const CapsuleTracer* tracer;
};

// A z-buffer cell that keeps a few surfaces, nearest first, because edges are translucent.
struct PixelStack {
  static constexpr int kLayers = 4;
  std::array<Fragment, kLayers> layers;
  int count = 0;

  void insert(const Fragment& fragment) {
    int place = 0;
    for (; place < count && layers[place].hit.depth <= fragment.hit.depth; ++place) {
      const Hit& front = layers[place].hit;
      if (front.coverage >= 1 && front.depth + kBlendDepth < fragment.hit.depth) return;
    }
    if (place == kLayers) return;
    count = std::min(count + 1, kLayers);
    for (int i = count - 1; i > place; --i) layers[i] = layers[i - 1];
    layers[place] = fragment;
  }
};

float sample(const std::uint8_t* tile, float column, float row) {
  constexpr int kSide = Textures::kSide;
  constexpr float kRepeats = 64;  // Shifts coordinates so that truncation rounds down.
  const auto texel = [](float coordinate) {
    return saturate((coordinate + kRepeats) / (2 * kRepeats)) * (2 * kRepeats * kSide);
  };
  const float x = texel(column), y = texel(row);
  const int left = static_cast<int>(x), top = static_cast<int>(y);
  const auto across = [&](int line) {
    const std::uint8_t* texels = tile + line % kSide * kSide;
    const float first = texels[left % kSide];
    return first + (x - left) * (texels[(left + 1) % kSide] - first);
  };
  const float upper = across(top);
  return upper + (y - top) * (across(top + 1) - upper);
}

float shade(const Fragment& fragment, const Textures& textures, const Light& light) {
  const auto& [hit, tracer] = fragment;
  const Capsule& capsule = tracer->capsule();
  const auto tile = static_cast<std::size_t>(capsule.texture) * Textures::kSide * Textures::kSide;
  const float row =
      capsule.start.texture_row + hit.along * (capsule.end.texture_row - capsule.start.texture_row);
  const float albedo = sample(textures.texels + tile, tracer->texture_column(hit), row);
  return albedo * (light.ambient + std::max(dot(tracer->view_normal(hit), light.towards), 0.0f));
}

std::uint8_t composite(const PixelStack& stack, float background, const Textures& textures,
                       const Light& light) {
  float grey = 0, uncovered = 1;
  for (int i = 0; i < stack.count && uncovered > 0; ++i) {
    const Hit& hit = stack.layers[i].hit;
    float opacity = hit.coverage;
    if (i + 1 < stack.count) {
      const Hit& next = stack.layers[i + 1].hit;
      opacity *= 1 - next.coverage * saturate(1 - (next.depth - hit.depth) / kBlendDepth) / 2;
    }
    grey += uncovered * opacity * shade(stack.layers[i], textures, light);
    uncovered *= 1 - opacity;
  }
  return static_cast<std::uint8_t>(255 * saturate((grey + uncovered * background) / 255) + 0.5f);
}

}  // namespace

void draw_capsules(std::span<const Capsule> capsules, const Textures& textures, const Light& light,
                   const Canvas& canvas) {
  std::vector<CapsuleTracer> tracers;
  for (const Capsule& capsule : capsules) {
    const CapsuleTracer tracer(capsule);
    if (tracer.drawable() && capsule.texture >= 0 && capsule.texture < textures.count) {
      tracers.push_back(tracer);
    }
  }
  const auto column = [&](float x) {
    return static_cast<int>(std::clamp<double>(std::ceil(x), 0, canvas.width));
  };

  // One row at a time keeps the z-buffer in the cache.
  std::vector<PixelStack> stacks(canvas.width);
  for (int y = 0; y < canvas.height; ++y) {
    for (const CapsuleTracer& tracer : tracers) {
      const auto [left, right] = tracer.span(y);
      if (!(left < right)) continue;
      for (int x = column(left), stop = column(right); x < stop; ++x) {
        if (Hit hit; tracer.trace(x, y, hit)) stacks[x].insert({hit, &tracer});
      }
    }
    std::uint8_t* row = canvas.pixels + static_cast<std::size_t>(y) * canvas.width;
    for (int x = 0; x < canvas.width; ++x) {
      if (stacks[x].count > 0) row[x] = composite(stacks[x], row[x], textures, light);
      stacks[x].count = 0;
    }
  }
}

}  // namespace posecue
