// Describes trajectories and the scene, as bytes.
//
// A histogram is divided by its sum and rooted, as in RootSIFT, and its bins are those of
// kernels/tubes.hpp. Scale s has windows of kWindowPixels * sqrt(2)^s.
#pragma once

#include <span>

#include "trajectories/step.hpp"

namespace posecue {

inline constexpr int kWindowPixels = 32;
inline constexpr int kShapeSteps = 8;
inline constexpr int kTubeCells = 2, kTubeStretches = 3, kSiftCells = 4;
inline constexpr int kShapeBytes = 2 * kShapeSteps;
inline constexpr int kHistogramBytes = kTubeStretches * kTubeCells * kTubeCells * kOrientations;
inline constexpr int kTubeBytes = kShapeBytes + 4 * kHistogramBytes;
inline constexpr int kSiftBytes = kSiftCells * kSiftCells * kOrientations;

inline float size_of_scale(int scale) {
  return (scale % 2 ? 1.41421356f : 1.0f) * (1 << scale / 2);
}
inline int octave_of_scale(int scale) { return std::min(scale / 2, kTubeOctaves - 1); }

// Writes the shape, as [kShapeSteps][x, y] shares of the path's length around 128, and then HOG,
// HOF, MBH of x and MBH of y, each as [stretch of time][row][column][orientation].
// `path` has a place for each step.
void describe_tube(const Kernels& kernels, std::span<const Step* const> steps, const Point* path,
                   int scale, std::uint8_t* bytes);

// Upright SIFT with flat cells, as [row][column][orientation].
void describe_scene(const Kernels& kernels, const Step& step, Point place, int scale,
                    std::uint8_t* bytes);

}  // namespace posecue
