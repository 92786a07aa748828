#include "bindings/bindings.hpp"
#include "trajectories/tables.hpp"

namespace posecue {
namespace {

struct SharedTracer : Shared {
  SharedTracer(int width, int height, const TracerOptions& options, const std::string& target)
      : tracer(kernels_for(target), width, height, options) {}

  Tracer tracer;
};

template <class T>
Array<T> array_of(const Table<T>& table) {
  return Array<T>({int(table.values.size()) / table.columns, table.columns}, table.values.data());
}

bool push(SharedTracer& self, FrameArray frame) {
  const Pixels pixels = pixels_of(frame);
  const bool is_bgr = frame.ndim() == 3;
  return self.use([&] { return self.tracer.push(pixels, is_bgr); });
}

int held(SharedTracer& self) {
  return self.use([&] { return self.tracer.held(); });
}

Array<float> matches(SharedTracer& self) {
  return array_of(self.use([&] { return matches_of(self.tracer.newest()); }));
}

void allow_parallax(SharedTracer& self, const std::array<float, 9>& fundamental) {
  self.use([&] { self.tracer.newest().fundamental = fundamental; });
}

py::tuple trace(SharedTracer& self) {
  const TraceSample sample = self.use([&] {
    self.tracer.trace();
    return sample_of(self.tracer);
  });
  return py::make_tuple(array_of(sample.tube_places), array_of(sample.tubes),
                        array_of(sample.scene_places), array_of(sample.sifts),
                        array_of(sample.first_steps));
}

Array<float> paths(SharedTracer& self, bool of_foreground) {
  Array<float> rows = array_of(self.use([&] { return paths_of(self.tracer, of_foreground); }));
  return rows.reshape({rows.shape(0), rows.shape(1) / 2, py::ssize_t(2)});
}

}  // namespace

void bind_tracer(py::module_& module) {
  module.attr("SHAPE_STEPS") = kShapeSteps;
  module.attr("TUBE_SHAPE") = py::make_tuple(kTubeStretches, kTubeCells, kTubeCells, kOrientations);
  module.attr("SIFT_SHAPE") = py::make_tuple(kSiftCells, kSiftCells, kOrientations);
  py::class_<SharedTracer>(module, "Tracer")
      .def(py::init([](int width, int height, int steps, int scales, float spacing, float alpha,
                       int most_tubes, int most_scene_points, const std::string& target) {
             const TracerOptions options{steps, scales,     spacing,
                                         alpha, most_tubes, most_scene_points};
             return std::make_unique<SharedTracer>(width, height, options, target);
           }),
           "width"_a, "height"_a, "steps"_a, "scales"_a, "spacing"_a, "alpha"_a, "most_tubes"_a,
           "most_scene_points"_a, "target"_a = "")
      .def("push", push, "frame"_a.noconvert())
      .def_property_readonly("held", held)
      .def("matches", matches)
      .def("allow_parallax", allow_parallax, "fundamental"_a)
      .def("trace", trace)
      .def("paths", paths, "of_foreground"_a);
}

}  // namespace posecue
