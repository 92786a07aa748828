#include "cascade/cascade.hpp"

#include <cmath>
#include <stdexcept>

namespace posecue {
namespace {

void keep_most_promising(std::vector<RootHit>& hits, std::size_t most) {
  if (hits.size() <= most) return;
  std::ranges::nth_element(hits, hits.begin() + most, std::greater{}, &RootHit::promise);
  hits.resize(most);
}

Templates validated(Templates templates) {
  templates.validate();
  return templates;
}

}  // namespace

Cascade::Cascade(const Kernels& kernels, Templates templates, std::shared_ptr<const Cascade> gate)
    : templates_(validated(std::move(templates))),
      roots_(kernels, templates_),
      parts_(kernels, templates_),
      gate_(std::move(gate)) {}

float Cascade::moving_share(const Snippet& snippet, const Place& place) const {
  const float blocks = snippet.levels()[place.level].cell_size / kBlockPixels;
  const int width = templates_.root_width, height = templates_.root_height;
  const int moving =
      snippet.moving().within(int(place.x * blocks), int(place.y * blocks),
                              int((place.x + width) * blocks), int((place.y + height) * blocks));
  return moving / (width * height * blocks * blocks);
}

void Cascade::list_places(const Snippet& snippet, int level, float least_moving,
                          std::vector<Place>& places) const {
  places.clear();
  if (least_moving > 0 && snippet.moving().total() == 0) return;
  for (int y = 0; y < snippet.levels()[level].height; ++y) {
    for (int x = 0; x < snippet.levels()[level].width; ++x) {
      const Place place{level, x - templates_.origin_x, y - templates_.origin_y};
      if (moving_share(snippet, place) >= least_moving) places.push_back(place);
    }
  }
}

template <class Accept>
std::span<Candidate> Cascade::begin_matches(int shape, const Place& place,
                                            const std::int32_t* scores, Accept accept,
                                            Candidate (&matches)[kMaxMotions]) const {
  std::size_t count = 0;
  for (int m = 0; m < templates_.motions; ++m) {
    const int index = shape * templates_.motions + m;
    if (accept(index, scores[m])) matches[count++] = {index, place, scores[m], {}};
  }
  return {matches, count};
}

void Cascade::find_roots(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const {
  const Templates& t = templates_;
  const bool prune = !options.exhaustive;
  const std::size_t most = prune ? std::max(options.most_roots, 0) : SIZE_MAX / 4;
  const auto admit = [&](const Place& place, std::span<const std::int32_t> scores) {
    for (int index = 0; index < int(scores.size()); ++index) {
      if (scores[index] >= gate_->floor(index, 0)) return space.admitted.push_back(place);
    }
  };
  const auto collect = [&](const Place& place, std::span<const std::int32_t> scores) {
    for (int shape = 0, index = 0; shape < t.shapes; ++shape) {
      RootHit hit{INT32_MIN, shape, place, {}};
      for (int m = 0; m < t.motions; ++m, ++index) {
        hit.scores[m] = scores[index];
        hit.promise = std::max(hit.promise, scores[index] - floor(index, 0));
      }
      if (!prune || hit.promise >= 0) space.hits.push_back(hit);
    }
    if (space.hits.size() > 4 * most) keep_most_promising(space.hits, most);
  };

  space.hits.clear();
  for (int level = snippet.levels_per_octave(); level < int(snippet.levels().size()); ++level) {
    list_places(snippet, level, prune ? t.least_moving : 0, space.places);
    if (gate_ && prune) {
      space.admitted.clear();
      gate_->roots_.score(snippet, space.places, space.scores, admit);
      std::swap(space.places, space.admitted);
    }
    roots_.score(snippet, space.places, space.scores, collect);
  }
  keep_most_promising(space.hits, most);
}

void Cascade::search(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const {
  const bool prune = !options.exhaustive;
  const auto accept = [&](int index, std::int32_t score) {
    return !prune || score >= floor(index, 0);
  };
  find_roots(snippet, options, space);
  space.candidates.clear();
  for (const RootHit& hit : space.hits) {
    Candidate buffer[kMaxMotions];
    const auto begun = begin_matches(hit.shape, hit.place, hit.scores.data(), accept, buffer);
    for (const Candidate& match : parts_.place(snippet, begun, prune)) {
      if (match.score >= floor(match.index, templates_.parts)) space.candidates.push_back(match);
    }
  }
  suppress(space.candidates, templates_, snippet.levels(), options.suppress);
}

std::vector<Candidate> Cascade::match(Snippet& snippet, std::span<const Place> places,
                                      std::span<const bool> wanted,
                                      std::span<const float> part_centres, int slack) const {
  const Templates& t = templates_;
  if (int(wanted.size()) != t.count() ||
      (!part_centres.empty() && int(part_centres.size()) != 2 * t.parts)) {
    throw std::invalid_argument("need a flag for each template and a centre for each part");
  }
  std::vector<Candidate> found;
  const auto accept = [&](int index, std::int32_t) { return wanted[index]; };
  const auto finish = [&](const Place& place, std::span<const std::int32_t> scores) {
    const float cell_size = snippet.levels()[place.level].cell_size / 2;
    float corners[2 * kMaxParts];
    std::ranges::transform(part_centres, corners,
                           [&](float centre) { return centre / cell_size - kPartCells / 2; });
    const PartLimits limits{{corners, part_centres.size()}, slack};
    for (int shape = 0; shape < t.shapes; ++shape) {
      Candidate buffer[kMaxMotions];
      const std::span<Candidate> begun =
          begin_matches(shape, place, &scores[shape * t.motions], accept, buffer);
      if (begun.empty()) continue;
      std::ranges::copy(parts_.place(snippet, begun, false, limits), std::back_inserter(found));
    }
  };
  std::vector<std::int32_t> scratch;
  for (auto first = places.begin(); first != places.end();) {
    const auto last = std::find_if(first, places.end(),
                                   [&](const Place& place) { return place.level != first->level; });
    roots_.score(snippet, {first, last}, scratch, finish);
    first = last;
  }
  return found;
}

}  // namespace posecue
