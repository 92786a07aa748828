#include "cascade/cascade.hpp"

#include <cmath>
#include <iterator>
#include <stdexcept>

namespace posecue {
namespace {

// How far from someone's expected place and size they are looked for.
constexpr int kFocusCells = 2;
constexpr float kFocusOctaves = 0.4f;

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

void Cascade::list_places(const Snippet& snippet, int level, const SearchOptions& options,
                          std::vector<Place>& places) const {
  const Templates& t = templates_;
  const Level& cells = snippet.levels()[level];
  const float least_moving = options.exhaustive ? 0 : t.least_moving;
  const auto list = [&](int x0, int y0, int x1, int y1) {
    for (int y = std::max(y0, 0); y < std::min(y1, cells.height); ++y) {
      for (int x = std::max(x0, 0); x < std::min(x1, cells.width); ++x) {
        const Place place{level, x - t.origin_x, y - t.origin_y};
        if (moving_share(snippet, place) >= least_moving) places.push_back(place);
      }
    }
  };
  const float blocks = cells.cell_size / kBlockPixels;
  if (snippet.moving().total() / (t.root_width * t.root_height * blocks * blocks) < least_moving)
    return;
  if (level % options.sweep_step == options.sweep_turn % options.sweep_step) {
    return list(0, 0, cells.width, cells.height);
  }
  const std::size_t first = places.size();
  for (const Anchor& person : options.focus) {
    if (std::abs(std::log2(person.torso / (t.torso * cells.cell_size))) > kFocusOctaves) continue;
    const int x = int(std::lround(person.x / cells.cell_size)), y = int(person.y / cells.cell_size);
    list(x - kFocusCells, y - kFocusCells, x + kFocusCells + 1, y + kFocusCells + 1);
  }
  const auto order = [](const Place& place) { return std::pair(place.y, place.x); };
  const std::span own = std::span(places).subspan(first);
  std::ranges::sort(own, {}, order);
  places.resize(places.size() - std::ranges::unique(own, {}, order).size());
}

void Cascade::admit(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const {
  space.admitted.clear();
  gate_->roots_.score(snippet, space.places, space.scores,
                      [&](const Place& place, std::span<const std::int32_t> scores) {
                        std::int32_t promise = -1;
                        for (int index = 0; index < int(scores.size()); ++index) {
                          promise = std::max(
                              promise, scores[index] - gate_->templates_.score_floor(index, 0));
                        }
                        if (promise >= 0) space.admitted.push_back({promise, place});
                      });
  keep_best_of_regions(space.admitted, templates_, snippet.levels(), options.admitted);
  space.places.clear();
  for (const Admission& admission : space.admitted) space.places.push_back(admission.place);
  std::ranges::stable_sort(space.places, {}, &Place::level);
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
  const auto collect = [&](const Place& place, std::span<const std::int32_t> scores) {
    for (int shape = 0, index = 0; shape < t.shapes; ++shape) {
      RootHit hit{INT32_MIN, shape, place, {}};
      for (int m = 0; m < t.motions; ++m, ++index) {
        hit.scores[m] = scores[index];
        hit.promise = std::max(hit.promise, scores[index] - t.score_floor(index, 0));
      }
      if (!prune || hit.promise >= 0) space.hits.push_back(hit);
    }
    if (!options.hits.regions && space.hits.size() > 4 * most)
      keep_most_promising(space.hits, most);
  };

  const Stopwatch::Lap gating(snippet.stopwatch(), Stage::kGate);
  space.places.clear();
  for (int level = snippet.levels_per_octave(); level < int(snippet.levels().size()); ++level) {
    list_places(snippet, level, options, space.places);
  }
  if (gate_ && prune) admit(snippet, options, space);
  const Stopwatch::Lap rooting(snippet.stopwatch(), Stage::kRoots);
  space.hits.clear();
  roots_.score(snippet, space.places, space.scores, collect);
  keep_best_of_regions(space.hits, t, snippet.levels(), options.hits);
  keep_most_promising(space.hits, most);
}

void Cascade::search(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const {
  const bool prune = !options.exhaustive;
  const auto accept = [&](int index, std::int32_t score) {
    return !prune || score >= templates_.score_floor(index, 0);
  };
  find_roots(snippet, options, space);
  const Stopwatch::Lap lap(snippet.stopwatch(), Stage::kParts);
  space.candidates.clear();
  for (const RootHit& hit : space.hits) {
    Candidate buffer[kMaxMotions];
    const auto begun = begin_matches(hit.shape, hit.place, hit.scores.data(), accept, buffer);
    for (const Candidate& match : parts_.place(snippet, begun, prune)) {
      if (match.score >= templates_.score_floor(match.index, templates_.parts))
        space.candidates.push_back(match);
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
  roots_.score(snippet, places, scratch, finish);
  return found;
}

}  // namespace posecue
