#include "cascade/cascade.hpp"

#include <cmath>
#include <stdexcept>

namespace posecue {
namespace {

// Thinning out early bounds memory, whatever the floors let through.
constexpr std::size_t kMostPending = 1 << 15;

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
                                            std::span<const std::int32_t> scores, Accept accept,
                                            Candidate (&matches)[kMaxMotions]) const {
  std::size_t count = 0;
  for (int index = shape * templates_.motions; index < (shape + 1) * templates_.motions; ++index) {
    if (accept(index)) matches[count++] = {index, place, scores[index], {}};
  }
  return {matches, count};
}

void Cascade::search(Snippet& snippet, const SearchOptions& options, SearchSpace& space) const {
  const Templates& t = templates_;
  const bool prune = !options.exhaustive;
  const auto admit = [&](const Place& place, std::span<const std::int32_t> scores) {
    for (int index = 0; index < int(scores.size()); ++index) {
      if (gate_->passes_root(index, scores[index])) return space.admitted.push_back(place);
    }
  };
  const auto finish = [&](const Place& place, std::span<const std::int32_t> scores) {
    const auto accept = [&](int index) { return !prune || passes_root(index, scores[index]); };
    for (int shape = 0; shape < t.shapes; ++shape) {
      Candidate buffer[kMaxMotions];
      const std::span<Candidate> begun = begin_matches(shape, place, scores, accept, buffer);
      if (begun.empty()) continue;
      for (const Candidate& match : parts_.place(snippet, begun, prune)) {
        if (match.score >= t.score_floors[match.index * (t.parts + 1) + t.parts]) {
          space.candidates.push_back(match);
        }
      }
    }
    if (space.candidates.size() > kMostPending) {
      suppress(space.candidates, t, snippet.levels(), options.suppress);
    }
  };

  space.candidates.clear();
  for (int level = snippet.levels_per_octave(); level < int(snippet.levels().size()); ++level) {
    list_places(snippet, level, prune ? t.least_moving : 0, space.places);
    if (gate_ && prune) {
      space.admitted.clear();
      gate_->roots_.score(snippet, space.places, space.scores, admit);
      std::swap(space.places, space.admitted);
    }
    roots_.score(snippet, space.places, space.scores, finish);
  }
  suppress(space.candidates, t, snippet.levels(), options.suppress);
}

std::vector<Candidate> Cascade::match(Snippet& snippet, std::span<const Place> places,
                                      std::span<const bool> wanted,
                                      std::span<const float> part_corners, int slack) const {
  const Templates& t = templates_;
  if (int(wanted.size()) != t.count() ||
      (!part_corners.empty() && int(part_corners.size()) != 2 * t.parts)) {
    throw std::invalid_argument("need a flag for each template and a corner for each part");
  }
  std::vector<Candidate> found;
  const auto finish = [&](const Place& place, std::span<const std::int32_t> scores) {
    const float cell_size = snippet.levels()[place.level].cell_size / 2;
    for (int shape = 0; shape < t.shapes; ++shape) {
      Candidate buffer[kMaxMotions];
      const std::span<Candidate> begun =
          begin_matches(shape, place, scores, [&](int index) { return wanted[index]; }, buffer);
      if (begun.empty()) continue;
      std::int32_t displacements[2 * kMaxParts];
      for (std::size_t i = 0; i < part_corners.size(); ++i) {
        const int anchor = 2 * (i % 2 ? place.y : place.x) + t.anchors[2 * shape * t.parts + i];
        const float shift = std::round(part_corners[i] / cell_size) - anchor;
        // A corner that is not a number (unknown) keeps the part near its anchor.
        displacements[i] = std::isnan(shift) ? 0 : int(std::clamp<float>(shift, -t.reach, t.reach));
      }
      const PartLimits limits{part_corners.empty() ? nullptr : displacements, slack};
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
