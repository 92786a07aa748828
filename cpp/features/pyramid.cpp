#include "features/pyramid.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

namespace posecue {
namespace {

// Leaves room for a head and shoulders that fill the frame.
constexpr float kFewestCells = 2.75f;
// A shape cell depends on the pixels up to this many cells beyond it.
constexpr float kShapeReach = 2;

}  // namespace

Level::Level(int picture_width, int picture_height, float cell_size)
    : cell_size(cell_size),
      width(int(std::lround(picture_width / cell_size))),
      height(int(std::lround(picture_height / cell_size))),
      shape(row_cells() * (height + 2 * kPaddingCells) * kShapeChannels),
      motion(row_cells() * (height + 2 * kPaddingCells) * kMotionChannels),
      tiles_across((width + kTileCells - 1) / kTileCells) {
  for (std::size_t i = kShapeChannels - 1; i < shape.size(); i += kShapeChannels) {
    shape[i] = kOutsideValue;
  }
  for (int y = 0; y < height; y += kTileCells) {
    for (int x = 0; x < width; x += kTileCells) {
      tiles.push_back({{x, y, std::min(kTileCells, width - x), std::min(kTileCells, height - y)}});
    }
  }
}

Pyramid::Pyramid(const Kernels& kernels, int width, int height, const PyramidOptions& options)
    : kernels_(kernels) {
  for (int level = 0;; ++level) {
    const auto [octave, step] = std::div(level, options.levels_per_octave);
    const float cell_size = std::ldexp(
        options.finest_cell * std::exp2(float(step) / options.levels_per_octave), octave);
    if (std::min(width, height) < kFewestCells * cell_size) break;
    levels_.emplace_back(width, height, cell_size);
  }
}

void Pyramid::expire(const BlockCounts& stale) {
  for (Level& level : levels_) {
    const float blocks = level.cell_size / kBlockPixels;
    for (Level::TileState& tile : level.tiles) {
      const auto [x, y, width, height] = tile.cells;
      tile.has_motion = false;
      tile.has_shape =
          tile.has_shape &&
          stale.within(int((x - kShapeReach) * blocks), int((y - kShapeReach) * blocks),
                       int((x + width + kShapeReach) * blocks) + 1,
                       int((y + height + kShapeReach) * blocks) + 1) == 0;
    }
  }
}

void Pyramid::fill(int level_index, CellRect area, const Octaves& octaves, Motion& motion,
                   Stopwatch& stopwatch) {
  Level& level = levels_[level_index];
  const int right = std::min(area.x + area.width, level.width);
  const int bottom = std::min(area.y + area.height, level.height);
  for (int row = std::max(area.y, 0) / kTileCells; row * kTileCells < bottom; ++row) {
    for (int column = std::max(area.x, 0) / kTileCells; column * kTileCells < right; ++column) {
      Level::TileState& state = level.tiles[row * level.tiles_across + column];
      const auto tile = [&](float pixels, std::vector<std::uint8_t>& map, int channels) {
        const auto [x, y, width, height] = state.cells;
        std::uint8_t* corner = &map[std::size_t(level.cell_index(x, y)) * channels];
        return Tile{
            x, y, width, height, level.cell_size / pixels, corner, level.row_cells() * channels};
      };
      if (!std::exchange(state.has_shape, true)) {
        const int pixels = state.cells.width * state.cells.height * kCellPixels * kCellPixels;
        const Stopwatch::Lap lap(stopwatch, Stage::kHog, pixels);
        const int octave = std::max(0, std::ilogb(level.cell_size / kCellPixels));
        kernels_.hog(octaves[octave].view(), tile(1 << octave, level.shape, kShapeChannels));
      }
      if (!std::exchange(state.has_motion, true)) {
        const Stopwatch::Lap lap(stopwatch, Stage::kMotion);
        motion.pool(tile(kBlockPixels, level.motion, kMotionChannels));
      }
    }
  }
}

}  // namespace posecue
