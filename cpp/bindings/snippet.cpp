#include <utility>

#include "bindings/bindings.hpp"

namespace posecue {
namespace {

constexpr int kFarthestCell = 1 << 16;
// Beyond where any model's velocities can carry someone, and still within an int.
constexpr float kFarthestPixel = 1 << 29;

void push(SharedSnippet& self, FrameArray frame, float seconds) {
  const Pixels pixels = pixels_of(frame);
  const bool is_bgr = frame.ndim() == 3;
  self.use([&] { self.snippet.push(pixels, is_bgr, seconds); });
}

py::tuple windows(SharedSnippet& self, const Array<std::int32_t>& rows, int width, int height) {
  const std::span<const Place> places = self.places(rows, 0);
  if (std::min(width, height) < 1 || std::max(width, height) > Snippet::kLongestSide) {
    throw py::value_error("a window must be 1 to 4096 cells a side");
  }
  Array<std::uint8_t> shape({int(places.size()), height, width, kShapeChannels});
  Array<std::uint8_t> motion({int(places.size()), height, width, kMotionChannels});
  std::uint8_t *to_shape = shape.mutable_data(), *to_motion = motion.mutable_data();
  self.use([&] {
    for (const auto [index, left, top] : places) {
      const Level& level = self.snippet.cells(index, {left, top, width, height});
      for (int y = top; y < top + height; ++y) {
        for (int x = left; x < left + width; ++x) {
          const std::size_t cell = level.cell_index(x, y);
          to_shape = std::copy_n(&level.shape[cell * kShapeChannels], kShapeChannels, to_shape);
          to_motion =
              std::copy_n(&level.motion[cell * kMotionChannels], kMotionChannels, to_motion);
        }
      }
    }
  });
  return py::make_tuple(shape, motion);
}

Array<std::uint8_t> history(SharedSnippet& self, const Array<float>& anchors) {
  if (!self.snippet.history()) throw py::value_error("this snippet keeps no history");
  const std::span<const Anchor> people = anchors_of(anchors);
  Array<std::uint8_t> cells(
      {int(people.size()), History::kSide, History::kSide, History::kChannels});
  std::uint8_t* to = cells.mutable_data();
  self.use([&] {
    const Stopwatch::Lap lap(self.snippet.stopwatch(), Stage::kHistory);
    for (const Anchor& anchor : people) {
      self.snippet.history()->describe(anchor, std::exchange(to, to + History::kBytes));
    }
  });
  return cells;
}

Array<std::uint8_t> picture(SharedSnippet& self) {
  const int width = self.snippet.picture().width(), height = self.snippet.picture().height();
  Array<std::uint8_t> copy({height, width});
  std::uint8_t* to = copy.mutable_data();
  self.use([&] {
    for (int y = 0; y < height; ++y) to = std::copy_n(self.snippet.picture().row(y), width, to);
  });
  return copy;
}

Array<float> flow(SharedSnippet& self, bool used_only) {
  const FlowField& field = self.snippet.flow();
  Array<float> vectors({field.u.height(), field.u.width(), 2});
  float* to = vectors.mutable_data();
  self.use([&] {
    for (int y = 0; y < field.u.height(); ++y) {
      for (int x = 0; x < field.u.width(); ++x) {
        const auto [across, down] = self.snippet.motion().velocity(x, y);
        const float pixels = used_only && !across && !down ? 0 : 1 << Flow::kFinestOctave;
        *to++ = field.u.row(y)[x] * pixels;
        *to++ = field.v.row(y)[x] * pixels;
      }
    }
  });
  return vectors;
}

std::pair<float, float> camera_shift(SharedSnippet& self) {
  const Affine motion = self.use([&] { return self.snippet.camera_motion(); });
  const float half_width = 0.5f * self.snippet.picture().width();
  return {motion.u * half_width, motion.v * half_width};
}

py::dict stages(SharedSnippet& self) {
  const auto totals = self.use([&] { return self.snippet.stopwatch().totals(); });
  py::dict found;
  for (std::size_t stage = 1; stage < totals.size(); ++stage) {
    const auto [time, work] = totals[stage];
    found[kStageNames[stage]] = py::make_tuple(std::chrono::duration<double>(time).count(), work);
  }
  return found;
}

std::vector<std::tuple<float, int, int>> levels(const SharedSnippet& self) {
  std::vector<std::tuple<float, int, int>> sizes;
  for (const Level& level : self.snippet.levels()) {
    sizes.emplace_back(level.cell_size, level.width, level.height);
  }
  return sizes;
}

}  // namespace

std::span<const Place> SharedSnippet::places(const Array<std::int32_t>& rows,
                                             int lowest_level) const {
  if (rows.ndim() != 2 || rows.shape(1) != 3) throw py::value_error("places must be [n, 3]");
  const std::span places(reinterpret_cast<const Place*>(rows.data()), rows.shape(0));
  for (const auto [level, x, y] : places) {
    if (level < lowest_level || level >= int(snippet.levels().size()) ||
        std::min(x, y) < -kFarthestCell || std::max(x, y) > kFarthestCell) {
      throw py::value_error("a place is off the pyramid");
    }
  }
  return places;
}

std::span<const Anchor> anchors_of(const Array<float>& anchors) {
  if (anchors.ndim() != 2 || anchors.shape(1) != 3) throw py::value_error("anchors must be [n, 3]");
  const std::span people(reinterpret_cast<const Anchor*>(anchors.data()), anchors.shape(0));
  for (const auto [x, y, torso] : people) {
    if (!(torso >= 1 && std::abs(x) + std::abs(y) + torso < kFarthestPixel)) {
      throw py::value_error("an anchor is off the picture, or under a pixel in size");
    }
  }
  return people;
}

void bind_snippet(py::module_& module) {
  py::class_<SharedSnippet>(module, "Snippet")
      .def(py::init([](int width, int height, float finest_cell, int levels_per_octave,
                       const std::string& target, bool keeps_history, bool steadies) {
             return std::make_unique<SharedSnippet>(kernels_for(target), width, height,
                                                    PyramidOptions{finest_cell, levels_per_octave},
                                                    keeps_history, steadies);
           }),
           "width"_a, "height"_a, "finest_cell"_a, "levels_per_octave"_a, "target"_a = "",
           "keeps_history"_a = false, "steadies"_a = false)
      .def("push", push, "frame"_a.noconvert(), "seconds"_a)
      .def("reset", [](SharedSnippet& self) { self.use([&] { self.snippet.reset(); }); })
      .def_property_readonly("is_complete",
                             [](const SharedSnippet& self) { return self.snippet.is_complete(); })
      .def_property_readonly("levels", levels)
      .def("windows", windows, "places"_a, "width"_a, "height"_a)
      .def("history", history, "anchors"_a)
      .def("stages", stages)
      .def("picture", picture)
      .def("camera_shift", camera_shift)
      .def("flow", flow, "used_only"_a = false);
}

}  // namespace posecue
