// The star cascade. A place must pass, in turn: enough motion in the root's window; the roots of
// a gate, a few templates (of people) shared by all actions; a template's own root; each part.
#pragma once

#include <array>
#include <memory>

#include "cascade/parts.hpp"
#include "cascade/regions.hpp"
#include "cascade/roots.hpp"
#include "cascade/suppress.hpp"

namespace posecue {

struct SearchOptions {
  bool exhaustive = false;  // skips every test but the last
  // Parts are placed for this many roots at most, the most promising, so no frame takes long.
  int most_roots = 2048;
  SuppressOptions suppress;

  // A search may sweep only every `sweep_step`th level, counted from `sweep_turn`. On the others
  // it looks near the people in `focus` alone.
  int sweep_step = 1, sweep_turn = 0;
  std::span<const Anchor> focus = {};
  RegionLimits admitted = {}, hits = {};  // on what passes the gate, and the roots
};

// A place that passed the gate.
struct Admission {
  std::int32_t promise;  // how far the gate's best template is above its floor
  Place place;
};

// A shape whose root passed at a place.
struct RootHit {
  std::int32_t promise;  // how far its best template is above its floor
  int shape;
  Place place;
  std::array<std::int32_t, kMaxMotions> scores;
};

// A search's buffers, kept from frame to frame.
struct SearchSpace {
  std::vector<Place> places;
  std::vector<Admission> admitted;
  std::vector<std::int32_t> scores;
  std::vector<RootHit> hits;
  std::vector<Candidate> candidates;
};

// Immutable, so one cascade serves any number of threads.
class Cascade {
 public:
  // The gate may be null. Throws std::invalid_argument for templates that are not valid.
  Cascade(const Kernels& kernels, Templates templates, std::shared_ptr<const Cascade> gate);
  Cascade(const Cascade&) = delete;

  const Templates& templates() const { return templates_; }

  // Leaves the result in space.candidates.
  void search(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const;

  // Every template that is `wanted` at each of the places, with no pruning.
  // `part_centres` ([part][x, y] in working pixels, or empty) holds parts within `slack` cells.
  std::vector<Candidate> match(Snippet& snippet, std::span<const Place> places,
                               std::span<const bool> wanted, std::span<const float> part_centres,
                               int slack) const;

 private:
  float moving_share(const Snippet& snippet, const Place& place) const;
  void list_places(const Snippet& snippet, int level, const SearchOptions& options,
                   std::vector<Place>& places) const;
  void admit(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const;
  void find_roots(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const;
  // Gathers those of a shape's templates that `accept` lets through, given the shape's scores.
  template <class Accept>
  std::span<Candidate> begin_matches(int shape, const Place& place, const std::int32_t* scores,
                                     Accept accept, Candidate (&matches)[kMaxMotions]) const;

  Templates templates_;
  Roots roots_;
  Parts parts_;
  std::shared_ptr<const Cascade> gate_;
};

}  // namespace posecue
