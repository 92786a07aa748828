#include "trajectories/descriptors.hpp"

namespace posecue {
namespace {

constexpr float kRootGain = 512, kShapeGain = 500;
// Added to every bin, so that noise is not scaled up to a pattern. For HOG, HOF and both MBH.
constexpr float kFloors[] = {4.0f, 0.2f, 0.1f, 0.1f};

void add_window(const Kernels& kernels, const Step& step, Point place, int scale, int cells,
                float* totals) {
  const int octave = octave_of_scale(scale);
  const float points = 1.0f / (kCellPixels << octave), side = kWindowPixels * size_of_scale(scale);
  const Point corner = (place - Point{side, side} * 0.5f) * points;
  kernels.add_window(step.layers[octave].sums(), {corner.x, corner.y, side * points / cells, cells},
                     totals);
}

template <int kCells>
void write_roots(const float* totals, int field, std::uint8_t* bytes) {
  float bins[kCells * kOrientations], sums[kOrientations] = {}, sum = 0;
  for (int cell = 0; cell < kCells; ++cell) {
    const float* from = totals + cell * kTubeChannels + field * kOrientations;
    for (int i = 0; i < kOrientations; ++i) {
      sums[i] += bins[cell * kOrientations + i] = from[i] + kFloors[field];
    }
  }
  for (const float part : sums) sum += part;
  const float gain = kRootGain * kRootGain / sum;
  for (int i = 0; i < kCells * kOrientations; ++i) {
    bytes[i] = std::uint8_t(std::min(int(std::sqrt(bins[i] * gain) + 0.5f), 255));
  }
}

// A path of any number of steps is cut into kShapeSteps equal times.
void write_shape(std::span<const Step* const> steps, const Point* path, int octave,
                 std::uint8_t* bytes) {
  const int count = int(steps.size());
  Point moves[kShapeSteps] = {};
  for (int i = 0; i < count; ++i) {
    const Point own = steps[i]->own_motion(path[i], octave);
    for (int part = i * kShapeSteps; part < (i + 1) * kShapeSteps; ++part) {
      moves[part / count] = moves[part / count] + own;
    }
  }
  float length = 1e-3f;
  for (const Point move : moves) length += std::sqrt(move.squared());
  for (const Point move : moves) {
    for (const float along : {move.x, move.y}) {
      *bytes++ = std::uint8_t(std::clamp(128 + along / length * kShapeGain, 0.0f, 255.0f));
    }
  }
}

}  // namespace

void describe_tube(const Kernels& kernels, std::span<const Step* const> steps, const Point* path,
                   int scale, std::uint8_t* bytes) {
  constexpr int kCells = kTubeCells * kTubeCells;
  const int count = int(steps.size());
  write_shape(steps, path, octave_of_scale(scale), bytes);
  float totals[kTubeStretches][kCells * kTubeChannels] = {};
  for (int stretch = 0; stretch < kTubeStretches; ++stretch) {
    const int first = stretch * count / kTubeStretches;
    const int end = std::max((stretch + 1) * count / kTubeStretches, first + 1);
    for (int i = first; i < end; ++i) {
      add_window(kernels, *steps[i], path[i], scale, kTubeCells, totals[stretch]);
    }
    for (float& total : totals[stretch]) total *= 1.0f / (end - first);
  }
  for (int field = 0; field < 4; ++field) {
    write_roots<kTubeStretches * kCells>(&totals[0][0], field,
                                         bytes + kShapeBytes + field * kHistogramBytes);
  }
}

void describe_scene(const Kernels& kernels, const Step& step, Point place, int scale,
                    std::uint8_t* bytes) {
  float totals[kSiftCells * kSiftCells * kTubeChannels] = {};
  add_window(kernels, step, place, scale, kSiftCells, totals);
  write_roots<kSiftCells * kSiftCells>(totals, 0, bytes);
}

}  // namespace posecue
