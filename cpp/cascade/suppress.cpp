#include "cascade/suppress.hpp"

#include <tuple>

namespace posecue {

void suppress(std::vector<Candidate>& candidates, const Templates& t,
              const std::vector<Level>& levels, const SuppressOptions& options) {
  const auto at_one_place = [&](const Place& a, const Place& b) {
    const float size_a = levels[a.level].cell_size, size_b = levels[b.level].cell_size;
    const auto shared = [&](int from_a, int from_b, int cells) {
      return std::max(0.0f, std::min((from_a + cells) * size_a, (from_b + cells) * size_b) -
                                std::max(from_a * size_a, from_b * size_b));
    };
    const float both = shared(a.x, b.x, t.root_width) * shared(a.y, b.y, t.root_height);
    const float either = t.root_width * t.root_height * (size_a * size_a + size_b * size_b) - both;
    return both >= options.overlap * either;
  };
  std::ranges::sort(candidates, {}, [](const Candidate& c) {
    return std::tuple(-c.score, c.index, c.place.level, c.place.y, c.place.x);
  });
  int kept = 0;
  for (const Candidate& candidate : candidates) {
    if (kept >= options.most) break;
    int rivals = 0;
    for (int i = 0; i < kept && rivals < options.per_place; ++i) {
      const Candidate& better = candidates[i];
      if (t.action[better.index / t.motions] == t.action[candidate.index / t.motions] &&
          at_one_place(better.place, candidate.place)) {
        rivals = better.index == candidate.index ? options.per_place : rivals + 1;
      }
    }
    if (rivals < options.per_place) candidates[kept++] = candidate;
  }
  candidates.resize(kept);
}

}  // namespace posecue
