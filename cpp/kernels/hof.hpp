// One tile of motion cells: each channel's mean over the cell, squashed to 127 * m / (m + half).
// The channels lie across the lanes. features/motion.hpp lists them.
#pragma once

#include "kernels/integral.hpp"

namespace posecue {
namespace {

void hof(View<const float> sums, const float* half_points, const Tile& tile) {
  Edge columns[kTileCells + 1];
  for (int x = 0; x <= tile.width; ++x) {
    columns[x] = edge_at((tile.x + x) * tile.cell_size, sums.width);
  }
  for (int lane = 0; lane < kMotionChannels; lane += kLanes) {
    const Floats half = load(half_points + lane) * (tile.cell_size * tile.cell_size);
    Floats above[kTileCells] = {};
    for (int y = 0; y <= tile.height; ++y) {
      const Edge row = edge_at((tile.y + y) * tile.cell_size, sums.height);
      Floats corners[kTileCells + 1];
      for (int x = 0; x <= tile.width; ++x) {
        corners[x] = sum_at(sums, kMotionChannels, columns[x], row, lane);
      }
      for (int x = 0; x < tile.width; ++x) {
        const Floats column = corners[x + 1] - corners[x];
        const Floats sum = xsimd::max(column - std::exchange(above[x], column), Floats(0));
        if (y == 0) continue;
        xsimd::to_int(divide(sum * 127.0f, sum + half) + 0.5f)
            .store_unaligned(tile.cells + (y - 1) * tile.row_bytes + x * kMotionChannels + lane);
      }
    }
  }
}

}  // namespace
}  // namespace posecue
