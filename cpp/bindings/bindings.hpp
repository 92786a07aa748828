#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>
#include <span>

#include "cascade/cascade.hpp"
#include "simd/dispatch.hpp"

namespace posecue {

namespace py = pybind11;
using namespace py::literals;

inline constexpr int kLongestFrameSide = 1 << 14;

// A contiguous array. Others are copied, and cast only where no value can change.
template <class T>
using Array = py::array_t<T, py::array::c_style>;

template <class T>
std::span<const T> span_of(const Array<T>& array) {
  return {array.data(), std::size_t(array.size())};
}

// An object that Python holds. Calls on it run without the GIL, so a lock keeps them in turn.
class Shared {
 public:
  template <class Work>
  auto use(Work work) {
    const py::gil_scoped_release released;
    const std::scoped_lock locked(mutex_);
    return work();
  }

 private:
  std::mutex mutex_;
};

struct SharedSnippet : Shared {
  SharedSnippet(const Kernels& kernels, int width, int height, const PyramidOptions& options,
                bool keeps_history, bool steadies)
      : snippet(kernels, width, height, options, keeps_history, steadies) {}

  // Checks rows of (level, x, y).
  std::span<const Place> places(const Array<std::int32_t>& rows, int lowest_level) const;

  Snippet snippet;
  SearchSpace space;
};

// Checks a grey or BGR frame, and replaces it with a copy if its pixels are not packed.
using FrameArray = py::array_t<std::uint8_t, 0>;
Pixels pixels_of(FrameArray& frame);

// Checks rows of (neck x, neck y, torso).
std::span<const Anchor> anchors_of(const Array<float>& rows);

void bind_snippet(py::module_& module);
void bind_cascade(py::module_& module);
void bind_layer(py::module_& module);
void bind_svm(py::module_& module);
void bind_tracer(py::module_& module);
void bind_render(py::module_& module);

}  // namespace posecue
