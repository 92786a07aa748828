#include "bindings/bindings.hpp"

namespace posecue {
namespace {

using Weights = Array<std::int8_t>;
using Integers = Array<std::int32_t>;
using Pair = std::pair<int, int>;

template <class T>
std::vector<T> vector_of(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

std::shared_ptr<Cascade> create(const Weights& root_shape, const Weights& root_motion,
                                const Weights& part_shape, const Weights& part_motion,
                                const Integers& parents, const Integers& anchors,
                                const Integers& deformation, const Integers& bias,
                                const Integers& action, const Integers& score_floors,
                                const Integers& deformation_floors, float least_moving, Pair origin,
                                float torso, int reach, std::shared_ptr<Cascade> gate,
                                const std::string& target) {
  if (root_shape.ndim() != 4 || root_motion.ndim() != 5 || part_shape.ndim() != 6) {
    throw py::value_error("a filter array has the wrong number of axes");
  }
  Templates templates{
      .root_width = int(root_shape.shape(2)),
      .root_height = int(root_shape.shape(1)),
      .origin_x = origin.first,
      .origin_y = origin.second,
      .torso = torso,
      .shapes = int(root_shape.shape(0)),
      .motions = int(root_motion.shape(1)),
      .parts = int(part_shape.shape(1)),
      .rotations = int(part_shape.shape(2)),
      .reach = reach,
      .root_shape = vector_of(root_shape),
      .root_motion = vector_of(root_motion),
      .part_shape = vector_of(part_shape),
      .part_motion = vector_of(part_motion),
      .parents = vector_of(parents),
      .anchors = vector_of(anchors),
      .deformation = vector_of(deformation),
      .bias = vector_of(bias),
      .action = vector_of(action),
      .score_floors = vector_of(score_floors),
      .deformation_floors = vector_of(deformation_floors),
      .least_moving = least_moving,
  };
  return std::make_shared<Cascade>(kernels_for(target), std::move(templates), std::move(gate));
}

// One row a candidate: template, level, x, y, score, then dx, dy, rotation, x and y for each part.
Integers table(const std::vector<Candidate>& candidates, int parts) {
  Integers rows({int(candidates.size()), 5 + 5 * parts});
  std::int32_t* to = rows.mutable_data();
  for (const Candidate& c : candidates) {
    to = std::ranges::copy(std::array{c.index, c.place.level, c.place.x, c.place.y, c.score}, to)
             .out;
    for (const auto [dx, dy, rotation, x, y] : std::span(c.parts, parts)) {
      to = std::ranges::copy(std::array{dx, dy, rotation, x, y}, to).out;
    }
  }
  return rows;
}

Integers search(const Cascade& self, SharedSnippet& shared, bool exhaustive, int most_roots,
                int per_place, int most, Pair sweep, const std::optional<Array<float>>& focus,
                Pair admitted, Pair hits) {
  if (sweep.first < 1 || sweep.second < 0) throw py::value_error("sweep must be a step and a turn");
  const SearchOptions options{.exhaustive = exhaustive,
                              .most_roots = most_roots,
                              .suppress = {.per_place = per_place, .most = most},
                              .sweep_step = sweep.first,
                              .sweep_turn = sweep.second,
                              .focus = focus ? anchors_of(*focus) : std::span<const Anchor>(),
                              .admitted = {admitted.first, admitted.second},
                              .hits = {hits.first, hits.second}};
  return table(shared.use([&] {
    self.search(shared.snippet, options, shared.space);
    return shared.space.candidates;
  }),
               self.templates().parts);
}

Integers match(const Cascade& self, SharedSnippet& shared, const Integers& rows,
               const Array<bool>& wanted, const std::optional<Array<float>>& part_centres,
               int slack) {
  const auto places = shared.places(rows, shared.snippet.levels_per_octave());
  const auto centres = part_centres ? span_of(*part_centres) : std::span<const float>();
  const auto flags = span_of(wanted);
  return table(
      shared.use([&] { return self.match(shared.snippet, places, flags, centres, slack); }),
      self.templates().parts);
}

}  // namespace

void bind_cascade(py::module_& module) {
  const SearchOptions defaults;
  py::class_<Cascade, std::shared_ptr<Cascade>>(module, "Cascade")
      .def(py::init(&create), py::kw_only(), "root_shape"_a, "root_motion"_a, "part_shape"_a,
           "part_motion"_a, "parents"_a, "anchors"_a, "deformation"_a, "bias"_a, "action"_a,
           "score_floors"_a, "deformation_floors"_a, "least_moving"_a, "origin"_a,
           "torso"_a = Templates().torso, "reach"_a, "gate"_a = nullptr, "target"_a = "")
      .def("search", search, "snippet"_a, py::kw_only(), "exhaustive"_a = false,
           "most_roots"_a = defaults.most_roots, "per_place"_a = defaults.suppress.per_place,
           "most"_a = defaults.suppress.most, "sweep"_a = Pair(1, 0), "focus"_a = py::none(),
           "admitted"_a = Pair(), "hits"_a = Pair())
      .def("match", match, "snippet"_a, "places"_a, "wanted"_a, "part_centres"_a = py::none(),
           "slack"_a = 0);
}

}  // namespace posecue
