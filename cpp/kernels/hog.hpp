// One tile of HOG cells, straight from an octave's picture: resampling, gradients, histograms and
// normalisation all stay in the first-level cache. features/pyramid.hpp lists the channels.
//
// Each lane works on one 4x4 block of pixels. Blocks sit between cell centres, so a block shares
// its gradients among the four cells at its corners.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

constexpr int kDirections = 9;  // 20 degrees apart; with their opposites, 18 orientations
constexpr float kCosines[kDirections] = {1.0f,  0.93969262f,  0.76604444f,
                                         0.5f,  0.17364818f,  -0.17364818f,
                                         -0.5f, -0.76604444f, -0.93969262f};
constexpr float kSines[kDirections] = {0.0f,       0.34202014f, 0.64278761f,
                                       0.8660254f, 0.98480775f, 0.98480775f,
                                       0.8660254f, 0.64278761f, 0.34202014f};
// Keeps noise and faint texture (about three grey levels a pixel) from being scaled up to an edge.
constexpr float kNoiseEnergy = 36.0f;
constexpr float kLargestShare = 0.2f;

constexpr int kPatchSide = kMaxLanes * kCellPixels + 2;  // a pixel more each way for gradients
// A patch row holds each block's first pixel, then each block's second, and so on. The first
// run ends with a pixel more and the last begins with one, so every neighbour is one load away.
constexpr int kPhaseStart[kCellPixels + 2] = {49, 0, 17, 33, 50, 1};
constexpr int kPatchStride = 80;
using Patch = float[kPatchSide][kPatchStride];
// One number for each cell of a tile and its margin; the slack lets a load start one lane on.
using CellRow = float[2 * kMaxLanes];
constexpr int kCellRows = kTileCells + 2;
using Histograms = CellRow[kCellRows][2 * kDirections];

inline float source_position(int first_cell, int patch_pixel, float cell_size, int limit) {
  const int level_pixel = (first_cell - 1) * kCellPixels - 3 + patch_pixel;
  return std::clamp((level_pixel + 0.5f) * (cell_size / kCellPixels) - 0.5f, 0.0f, limit - 1.0f);
}

inline void resample(Pixels picture, const Tile& tile, int rows, Patch patch) {
  int columns[kPatchSide];
  float shares[kPatchStride] = {};
  const int first = int(source_position(tile.x, 0, tile.cell_size, picture.width));
  for (int i = 0; i < kPatchSide; ++i) {
    const float x = source_position(tile.x, i, tile.cell_size, picture.width);
    const int slot = i == 0 ? kPhaseStart[0] : kPhaseStart[(i - 1) % 4 + 1] + (i - 1) / 4;
    columns[slot] = int(x) - first;
    shares[slot] = x - int(x);
  }
  const int span = columns[kPhaseStart[1] + kMaxLanes] + 2;

  // The passes are apart so that no load waits on the stores just before it.
  std::uint16_t blended[kPatchSide][2 * kPatchSide + 4];
  for (int row = 0; row < rows; ++row) {
    const float y = source_position(tile.y, row, tile.cell_size, picture.height);
    const std::uint16_t lower = std::uint16_t((y - int(y)) * 256 + 0.5f), upper = 256 - lower;
    const std::uint8_t* top = picture.data + int(y) * picture.stride + first;
    for (int x = 0; x < span; ++x) {
      blended[row][x] = top[x] * upper + top[x + picture.stride] * lower;
    }
  }
  std::int32_t neighbours[kPatchSide][kPatchStride];
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < kPatchSide; ++i) neighbours[row][i] = load_four(&blended[row][columns[i]]);
    std::fill(neighbours[row] + kPatchSide, neighbours[row] + kPatchStride, 0);
  }
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < kPatchSide; i += kLanes) {
      const Ints pair = load_bytes(&neighbours[row][i]);
      const Floats left = xsimd::to_float(pair & 0xFFFF);
      const Floats right = xsimd::to_float((pair >> 16) & 0xFFFF);
      (lerp(left, right, load(shares + i)) * (1.0f / 256)).store_unaligned(&patch[row][i]);
    }
  }
}

struct BlockGradients {
  // `floor` is the projection that a gradient 20 degrees off would have: it gets no vote.
  Floats x[kCellPixels][kCellPixels], y[kCellPixels][kCellPixels], floor[kCellPixels][kCellPixels];
};

inline BlockGradients gradients(const Patch patch, int block_row, int lane) {
  BlockGradients g;
  for (int j = 0; j < kCellPixels; ++j) {
    const int row = block_row * kCellPixels + j + 1;
    for (int i = 0; i < kCellPixels; ++i) {
      const int at = kPhaseStart[i + 1] + lane;
      const Floats x =
          load(&patch[row][kPhaseStart[i + 2] + lane]) - load(&patch[row][kPhaseStart[i] + lane]);
      const Floats y = load(&patch[row + 1][at]) - load(&patch[row - 1][at]);
      g.x[j][i] = x;
      g.y[j][i] = y;
      g.floor[j][i] = square_root(x * x + y * y) * kCosines[1];
    }
  }
  return g;
}

// Shares four values in a line between the cell centres before and after them.
struct Shares {
  Floats before, after;
};
inline Shares share(const Floats (&values)[kCellPixels]) {
  const Floats mean = ((values[0] + values[3]) + (values[1] + values[2])) * 0.5f;
  const Floats tilt = (values[3] - values[0]) * 0.375f + (values[2] - values[1]) * 0.125f;
  return {mean - tilt, mean + tilt};
}

inline void vote(const Patch patch, int cell_rows, Histograms histograms) {
  CellRow from_right[kCellRows][2 * kDirections];
  for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
    Shares above[2 * kDirections] = {};
    for (int block_row = 0; block_row <= cell_rows; ++block_row) {
      const BlockGradients g = gradients(patch, block_row, lane);
      for (int direction = 0; direction < kDirections; ++direction) {
        Floats left[2][kCellPixels], right[2][kCellPixels];
        for (int j = 0; j < kCellPixels; ++j) {
          Floats votes[2][kCellPixels];
          for (int i = 0; i < kCellPixels; ++i) {
            const Floats along = g.x[j][i] * kCosines[direction] + g.y[j][i] * kSines[direction];
            votes[0][i] = xsimd::max(along - g.floor[j][i], Floats(0));
            votes[1][i] = xsimd::min(along + g.floor[j][i], Floats(0));
          }
          for (int sign = 0; sign < 2; ++sign) {
            const Shares row = share(votes[sign]);
            left[sign][j] = row.before;
            right[sign][j] = row.after;
          }
        }
        for (int sign = 0; sign < 2; ++sign) {
          const int bin = direction + sign * kDirections;
          const Shares l = share(left[sign]), r = share(right[sign]);
          if (block_row > 0) {
            (above[bin].before + l.before).store_unaligned(&from_right[block_row - 1][bin][lane]);
            (above[bin].after + r.before).store_unaligned(&histograms[block_row - 1][bin][lane]);
          }
          above[bin] = {l.after, r.after};
        }
      }
    }
  }
  for (int row = 0; row < cell_rows; ++row) {
    for (auto& votes : from_right[row]) votes[kMaxLanes] = 0;
    for (auto& votes : histograms[row]) votes[kMaxLanes] = 0;
  }
  for (int row = 0; row < cell_rows; ++row) {
    for (int bin = 0; bin < 2 * kDirections; ++bin) {
      for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
        float* votes = &histograms[row][bin][lane];
        xsimd::abs(load(votes) + load(&from_right[row][bin][lane + 1])).store_unaligned(votes);
      }
    }
  }
}

inline void normalise(const Histograms histograms, const Tile& tile) {
  CellRow energy[kCellRows] = {};
  for (int row = 0; row < tile.height + 2; ++row) {
    for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
      Floats sum(0);
      for (int bin = 0; bin < kDirections; ++bin) {
        const Floats both =
            load(&histograms[row][bin][lane]) + load(&histograms[row][bin + kDirections][lane]);
        sum += both * both;
      }
      sum.store_unaligned(&energy[row][lane]);
    }
  }
  for (int row = 0; row < tile.height; ++row) {
    std::int32_t packed[kShapeChannels / 4][kMaxLanes];
    for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
      Floats norms[4], channels[kShapeChannels] = {};
      for (int k = 0; k < 4; ++k) {
        const float *top = &energy[row + k / 2][lane + k % 2], *bottom = top + 2 * kMaxLanes;
        norms[k] = divide(1.0f, square_root((load(top) + load(top + 1)) +
                                            (load(bottom) + load(bottom + 1)) + kNoiseEnergy));
      }
      const auto clipped = [&](Floats votes, int k) {
        return xsimd::min(votes * norms[k], Floats(kLargestShare));
      };
      for (int bin = 0; bin < kDirections; ++bin) {
        const Floats along = load(&histograms[row + 1][bin][lane + 1]);
        const Floats against = load(&histograms[row + 1][bin + kDirections][lane + 1]);
        for (int k = 0; k < 4; ++k) {
          const Floats either = clipped(along + against, k);
          channels[bin] += clipped(along, k);
          channels[bin + kDirections] += clipped(against, k);
          channels[bin + 2 * kDirections] += either;
          channels[3 * kDirections + k] += either * (4.0f / kDirections);
        }
      }
      for (int group = 0; group < kShapeChannels / 4; ++group) {
        Ints four(0);
        for (int i = 0; i < 4; ++i) {
          const Floats level = channels[4 * group + i] * (127 / (4 * kLargestShare)) + 0.5f;
          four |= xsimd::to_int(level) << (8 * i);
        }
        four.store_unaligned(&packed[group][lane]);
      }
    }
    std::uint8_t* cell = tile.cells + row * tile.row_bytes;
    for (int x = 0; x < tile.width; ++x) {
      for (const auto& group : packed) std::memcpy(std::exchange(cell, cell + 4), &group[x], 4);
    }
  }
}

// The picture needs a border of one pixel, and a cell may span at most eight of its pixels.
void hog(Pixels picture, const Tile& tile) {
  alignas(64) Patch patch;
  alignas(64) Histograms histograms;
  resample(picture, tile, (tile.height + 3) * kCellPixels + 2, patch);
  vote(patch, tile.height + 2, histograms);
  normalise(histograms, tile);
}

}  // namespace
}  // namespace posecue
