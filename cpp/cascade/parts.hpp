// Places a shape's parts around a root, one after another, for all its motion templates at once.
#pragma once

#include <span>

#include "cascade/templates.hpp"
#include "features/snippet.hpp"

namespace posecue {

// Keeps each part as near to a known corner as its reach allows, give or take `slack` cells.
struct PartLimits {
  std::span<const float> corners;  // [part][x, y], in part cells; none, or NaN, sets a part free
  int slack = 0;
};

class Parts {
 public:
  Parts(const Kernels& kernels, const Templates& templates);

  // `matches` share one shape and place, and come with their root's score. With `prune`, those
  // that fall below a floor on the way are dropped. Returns the ones left, complete.
  std::span<Candidate> place(Snippet& snippet, std::span<Candidate> matches, bool prune,
                             const PartLimits& limits = {}) const;

 private:
  struct Displacement {
    int dx, dy;
    std::int32_t cost;
  };
  void place_one(Snippet& snippet, std::span<Candidate> matches, int part, bool prune,
                 const PartLimits& limits) const;

  const Kernels& kernels_;
  const Templates& templates_;
  std::vector<std::vector<Displacement>> displacements_;  // [shape][part], cheapest first
};

}  // namespace posecue
