// Shares out work between the parts of a picture, so that one clear person cannot use it all up.
#pragma once

#include <algorithm>
#include <span>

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
// whose windows overlap that of its best item. Items have a `place` and a `promise`, and those of
// one place follow each other.
template <class Item>
void keep_best_of_regions(std::vector<Item>& items, const Templates& t,
                          const std::vector<Level>& levels, RegionLimits limits) {
  constexpr float kOverlap = 0.3f;
  if (limits.regions <= 0 || limits.per_region <= 0) return;
  // A promise and an index in one number, which sorts fast and leaves no ties.
  const auto rank = [&](std::size_t i) {
    return std::int64_t(items[i].promise) * (std::int64_t(1) << 32) + ~std::uint32_t(i);
  };
  const auto index = [](std::int64_t rank) { return ~std::uint32_t(rank); };
  thread_local std::vector<std::int64_t> places, best;
  thread_local std::vector<Place> leaders;
  thread_local std::vector<Item> kept;

  places.clear();
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i == 0 || items[i].place != items[i - 1].place) places.push_back(rank(i));
    places.back() = std::max(places.back(), rank(i));
  }
  std::ranges::sort(places, std::greater{});
  leaders.clear();
  best.clear();  // for each region, its best ranks in rising order
  for (const std::int64_t top : places) {
    const Place place = items[index(top)].place;
    const auto shares = [&](const Place& leader) {
      return overlap(leader, place, t, levels) >= kOverlap;
    };
    const int region = int(std::ranges::find_if(leaders, shares) - leaders.begin());
    if (region == limits.regions) continue;
    if (region == int(leaders.size())) {
      leaders.push_back(place);
      best.resize(best.size() + limits.per_region, INT64_MIN);
    }
    const std::span own = std::span(best).subspan(region * limits.per_region, limits.per_region);
    if (top < own[0]) continue;
    std::size_t i = index(top);
    while (i > 0 && items[i - 1].place == place) --i;
    for (; i < items.size() && items[i].place == place; ++i) {
      if (rank(i) < own[0]) continue;
      own[0] = rank(i);
      std::rotate(own.begin(), own.begin() + 1, std::ranges::lower_bound(own.subspan(1), own[0]));
    }
  }
  kept.clear();
  for (const std::int64_t own : best) {
    if (own != INT64_MIN) kept.push_back(items[index(own)]);
  }
  items.assign(kept.begin(), kept.end());
}

}  // namespace posecue
