// Shape and motion cells at every scale. A tile is computed when it is first asked for, and its
// shape cells are kept until the picture under them changes.
//
// Cell (x, y) covers the working pixels from (x, y) * cell_size. All values lie in 0..127.
// Shape channels; angles turn from right (+x) towards down (+y):
//   0-17   gradients towards 0, 20, ... 340 degrees
//   18-26  the same without their sign
//   27-30  texture, normalised with the neighbours up-left, up-right, down-left and down-right
//   31     kOutsideValue in cells beyond the frame, where all other channels are 0
// motion.hpp lists the motion channels.
#pragma once

#include "features/motion.hpp"
#include "features/stopwatch.hpp"

namespace posecue {

inline constexpr int kPaddingCells = 12;
inline constexpr std::uint8_t kOutsideValue = 127;

struct PyramidOptions {
  float finest_cell = 3.2f;  // in working pixels
  int levels_per_octave = 3;
};

struct CellRect {
  int x, y, width, height;
};

struct Level {
  Level(int picture_width, int picture_height, float cell_size);

  std::ptrdiff_t row_cells() const { return width + 2 * kPaddingCells; }
  CellMaps maps() const { return {shape.data(), motion.data(), row_cells()}; }
  // Where a square or window of up to kPaddingCells with this corner begins in the maps. One far
  // outside is moved into the padding, which holds the same values.
  int cell_index(int x, int y) const {
    return (std::clamp(y, -kPaddingCells, height) + kPaddingCells) * int(row_cells()) +
           std::clamp(x, -kPaddingCells, width) + kPaddingCells;
  }

  float cell_size;
  int width, height;
  std::vector<std::uint8_t> shape, motion;

  struct TileState {
    CellRect cells;
    bool has_shape = false, has_motion = false;
  };
  int tiles_across;
  std::vector<TileState> tiles;
};

class Pyramid {
 public:
  Pyramid(const Kernels& kernels, int width, int height, const PyramidOptions& options);

  const std::vector<Level>& levels() const { return levels_; }

  // Forgets all motion cells, and the shape cells over stale blocks.
  void expire(const BlockCounts& stale);
  // Makes the cells in `area` current.
  void fill(int level, CellRect area, const Octaves& octaves, Motion& motion, Stopwatch& stopwatch);

 private:
  const Kernels& kernels_;
  std::vector<Level> levels_;
};

}  // namespace posecue
