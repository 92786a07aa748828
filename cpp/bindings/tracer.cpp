#include "trajectories/tracer.hpp"

#include "bindings/bindings.hpp"

namespace posecue {
namespace {

using namespace py::literals;

constexpr int kMatchSpacing = 16, kMostMatches = 128;

// Calls run without the GIL, so the lock keeps them in turn.
struct SharedTracer {
  SharedTracer(int width, int height, const TracerOptions& options, const std::string& target)
      : tracer(kernels_for(target), width, height, options) {}

  template <class Work>
  auto use(Work work) {
    const py::gil_scoped_release released;
    const std::scoped_lock locked(mutex);
    return work(tracer);
  }

  Tracer tracer;
  std::mutex mutex;
};

template <class T>
Array<T> table(const std::vector<T>& values, int columns) {
  return Array<T>({int(values.size()) / columns, columns}, values.data());
}

// At most `most` of the wanted ones, evenly spread.
template <class Wanted>
std::vector<Trajectory> some(const Tracer& tracer, std::size_t most, Wanted is_wanted) {
  std::vector<Trajectory> chosen;
  std::ranges::copy_if(tracer.trajectories(), std::back_inserter(chosen), is_wanted);
  if (chosen.size() <= most) return chosen;
  for (std::size_t i = 0; i < most; ++i)
    chosen[i] = chosen[(2 * i + 1) * chosen.size() / (2 * most)];
  chosen.resize(most);
  return chosen;
}

void require(bool holds, const char* problem) {
  if (!holds) throw std::invalid_argument(problem);
}

bool push(SharedTracer& self, FrameArray frame) {
  const Pixels pixels = pixels_of(frame);
  const bool is_bgr = frame.ndim() == 3;
  return self.use([&](Tracer& tracer) {
    require(tracer.held() < tracer.options().steps, "trace the oldest step first");
    return tracer.push(pixels, is_bgr);
  });
}

Array<float> matches(SharedTracer& self) {
  std::vector<float> rows;
  self.use([&](Tracer& tracer) {
    require(tracer.held() > 0, "no step is held");
    const Step& step = tracer.newest();
    for (float y = kMatchSpacing / 2; y < 2 * step.centre.y; y += kMatchSpacing) {
      for (float x = kMatchSpacing / 2; x < 2 * step.centre.x; x += kMatchSpacing) {
        if (!step.is_textured({x, y}, 0)) continue;
        const Point own = step.own_motion({x, y}, 1), to = step.carried(Point{x, y} + own);
        rows.insert(rows.end(), {x, y, to.x, to.y, own.x, own.y});
      }
    }
  });
  return table(rows, 6);
}

void allow_parallax(SharedTracer& self, const std::array<float, 9>& fundamental) {
  self.use([&](Tracer& tracer) {
    require(tracer.held() > 0, "no step is held");
    tracer.newest().fundamental = fundamental;
  });
}

py::tuple trace(SharedTracer& self) {
  std::vector<float> tube_places, scene_places, first_steps;
  std::vector<std::uint8_t> tubes, sifts;
  self.use([&](Tracer& tracer) {
    require(tracer.held() > 0, "no step is held");
    tracer.trace();
    const auto any = [](const Trajectory&) { return true; };
    const auto moves = [](const Trajectory& own) { return own.is_foreground; };
    for (const Trajectory& own : some(tracer, tracer.options().most_tubes, moves)) {
      const auto path = tracer.path(own);
      const auto [x, y] = path[path.size() / 2];
      tube_places.insert(tube_places.end(), {x, y, float(own.scale), own.displacement});
      tubes.resize(tubes.size() + kTubeBytes);
      tracer.describe_tube(own, &tubes[tubes.size() - kTubeBytes]);
    }
    for (const Trajectory& own : some(tracer, tracer.options().most_scene_points, any)) {
      const auto [x, y] = tracer.path(own)[0];
      scene_places.insert(scene_places.end(),
                          {x, y, float(own.scale), float(tracer.is_covered(own))});
      sifts.resize(sifts.size() + kSiftBytes);
      tracer.describe_scene(own, &sifts[sifts.size() - kSiftBytes]);
    }
    for (const Trajectory& own : some(tracer, kMostMatches, any)) {
      const auto path = tracer.path(own);
      first_steps.insert(first_steps.end(),
                         {path[0].x, path[0].y, path[1].x, path[1].y, float(own.is_foreground)});
    }
  });
  return py::make_tuple(table(tube_places, 4), table(tubes, kTubeBytes), table(scene_places, 4),
                        table(sifts, kSiftBytes), table(first_steps, 5));
}

Array<float> paths(SharedTracer& self, bool of_foreground) {
  std::vector<float> rows;
  int columns = 2;
  self.use([&](Tracer& tracer) {
    for (const Trajectory& own : tracer.trajectories()) {
      if (own.is_foreground != of_foreground) continue;
      columns = 2 * int(tracer.path(own).size());
      for (const auto [x, y] : tracer.path(own)) rows.insert(rows.end(), {x, y});
    }
  });
  return table(rows, columns).reshape({int(rows.size()) / columns, columns / 2, 2});
}

}  // namespace

void bind_tracer(py::module_& module) {
  module.attr("SHAPE_STEPS") = kShapeSteps;
  module.attr("TUBE_SHAPE") = py::make_tuple(kTubeStretches, kTubeCells, kTubeCells, kOrientations);
  module.attr("SIFT_SHAPE") = py::make_tuple(kSiftCells, kSiftCells, kOrientations);
  py::class_<SharedTracer>(module, "Tracer")
      .def(py::init([](int width, int height, int steps, int scales, float spacing, float alpha,
                       int most_tubes, int most_scene_points, const std::string& target) {
             require(std::min(width, height) >= 32 && std::max(width, height) <= 4096 &&
                         width % kCellPixels == 0 && height % kCellPixels == 0,
                     "each side must be 32 to 4096 pixels, and a multiple of 4");
             require(steps >= 1 && steps <= 64 && scales >= 1 && scales <= 8 && spacing >= 1 &&
                         most_tubes >= 0 && most_scene_points >= 0,
                     "a setting is out of range");
             const TracerOptions options{steps, scales,     spacing,
                                         alpha, most_tubes, most_scene_points};
             return std::make_unique<SharedTracer>(width, height, options, target);
           }),
           "width"_a, "height"_a, "steps"_a, "scales"_a, "spacing"_a, "alpha"_a, "most_tubes"_a,
           "most_scene_points"_a, "target"_a = "")
      .def("push", push, "frame"_a.noconvert())
      .def_property_readonly(
          "held",
          [](SharedTracer& self) { return self.use([](Tracer& tracer) { return tracer.held(); }); })
      .def("matches", matches)
      .def("allow_parallax", allow_parallax, "fundamental"_a)
      .def("trace", trace)
      .def("paths", paths, "of_foreground"_a);
}

}  // namespace posecue
