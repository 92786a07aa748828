#include "cascade/suppress.hpp"

#include <tuple>

#include "cascade/regions.hpp"

namespace posecue {

void suppress(std::vector<Candidate>& candidates, const Templates& t,
              const std::vector<Level>& levels, const SuppressOptions& options) {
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
          overlap(better.place, candidate.place, t, levels) >= options.overlap) {
        rivals = better.index == candidate.index ? options.per_place : rivals + 1;
      }
    }
    if (rivals < options.per_place) candidates[kept++] = candidate;
  }
  candidates.resize(kept);
}

}  // namespace posecue
