#include "bindings/bindings.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace posecue;
  module.attr("SHAPE_CHANNELS") = kShapeChannels;
  module.attr("MOTION_CHANNELS") = kMotionChannels;
  module.attr("HISTORY_SIDE") = History::kSide;
  module.attr("HISTORY_CHANNELS") = History::kChannels;
  module.attr("HISTORY_MEASURES") = History::kMeasures;
  module.attr("PART_CELLS") = kPartCells;
  module.attr("LARGEST_SCORE") = kLargestScore;
  module.def("simd_targets", supported_targets);
  module.def("simd_target", [] { return kernels_for().target; });
  bind_snippet(module);
  bind_cascade(module);
  bind_layer(module);
  bind_svm(module);
  bind_tracer(module);
  py::module_ render = module.def_submodule("render");
  bind_render(render);
}
