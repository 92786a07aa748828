// Shares out work between the parts of a picture, so that one clear person cannot use it all up.
#pragma once

#include <algorithm>

#include "cascade/templates.hpp"
#include "features/pyramid.hpp"

namespace posecue {

// The intersection over union of two roots' windows.
inline float overlap(const Place& a, const Place& b, const Templates& t,
                     const std::vector<Level>& levels) {
  const float size_a = levels[a.level].cell_size, size_b = levels[b.level].cell_size;
  const auto shared = [&](int from_a, int from_b, int cells) {
    return std::max(0.0f, std::min((from_a + cells) * size_a, (from_b + cells) * size_b) -
                              std::max(from_a * size_a, from_b * size_b));
  };
  const float both = shared(a.x, b.x, t.root_width) * shared(a.y, b.y, t.root_height);
  return both / (t.root_width * t.root_height * (size_a * size_a + size_b * size_b) - both);
}

struct RegionLimits {
  int regions = 0;  // 0 for no limits
  int per_region = 0;
};

// Keeps the most promising few items of the most promising few regions. A region is the places
// whose windows overlap that of its best item. Items have a `place` and a `promise`.
template <class Item>
void keep_best_of_regions(std::vector<Item>& items, const Templates& t,
                          const std::vector<Level>& levels, RegionLimits limits) {
  constexpr float kOverlap = 0.3f;
  constexpr int kMostRegions = 64;
  if (limits.regions <= 0) return;
  std::ranges::stable_sort(items, std::greater{}, &Item::promise);
  Place leaders[kMostRegions];
  int members[kMostRegions], regions = 0;
  std::erase_if(items, [&](const Item& item) {
    for (int i = 0; i < regions; ++i) {
      if (overlap(leaders[i], item.place, t, levels) >= kOverlap) {
        return ++members[i] > limits.per_region;
      }
    }
    if (regions == std::min(limits.regions, kMostRegions)) return true;
    leaders[regions] = item.place;
    members[regions++] = 1;
    return false;
  });
}

}  // namespace posecue
