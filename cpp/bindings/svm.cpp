#include "learning/svm.hpp"

#include "bindings/bindings.hpp"

namespace posecue {
namespace {

py::tuple solve(const Array<std::uint8_t>& rows, int split, const Array<float>& scale,
                const Array<float>& centre, Array<SvmOutput> outputs,
                const Array<std::int32_t>& starts, int shapes, int motions, double tolerance,
                int most_passes, std::uint32_t seed, const std::string& target) {
  if (rows.ndim() != 2 || split < 0 || split > rows.shape(1) || scale.size() != rows.shape(1) ||
      centre.size() != rows.shape(1)) {
    throw py::value_error("rows, split, scale and centre do not agree");
  }
  const int size = int(rows.shape(1)), rest = size - split;
  Array<float> shape_weights({shapes, split}), motion_weights({motions, rest});
  const SvmProblem problem{
      .rows = {rows.data(), size, int(rows.shape(0)), size},
      .split = split,
      .scale = scale.data(),
      .centre = centre.data(),
      .outputs = {outputs.mutable_data(), std::size_t(outputs.size())},
      .starts = span_of(starts),
      .shape_weights = {shape_weights.mutable_data(), split, shapes, split},
      .motion_weights = {motion_weights.mutable_data(), rest, motions, rest},
  };
  const SvmProgress progress = [&] {
    const py::gil_scoped_release released;
    return solve_svm(kernels_for(target), problem, tolerance, most_passes, seed);
  }();
  return py::make_tuple(shape_weights, motion_weights, progress.primal, progress.dual);
}

}  // namespace

void bind_svm(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(SvmOutput, row, shape, motion, loss, alpha);
  module.attr("SVM_OUTPUT") = py::dtype::of<SvmOutput>();
  module.def("solve_svm", solve, "rows"_a, "split"_a, "scale"_a, "centre"_a,
             "outputs"_a.noconvert(), "starts"_a, py::kw_only(), "shapes"_a, "motions"_a,
             "tolerance"_a, "most_passes"_a, "seed"_a, "target"_a = "");
}

}  // namespace posecue
