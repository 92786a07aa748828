// Orientation histograms that can be read anywhere and at any size, as trajectories need them.
// Bin i points i * 45 degrees from +x towards +y, and votes are cast as in hog.hpp.
#pragma once

#include "kernels/integral.hpp"

namespace posecue {
namespace {

constexpr float kDiagonal = 0.70710678f;

inline Floats middle_of(Floats a, Floats b, Floats c) {
  return xsimd::max(xsimd::min(a, b), xsimd::min(xsimd::max(a, b), c));
}

void median(View<const float> source, float factor, View<float> result) {
  for (int y = 0; y < source.height; ++y) {
    for (int x = 0; x < source.width; x += kLanes) {
      Floats low[3], middle[3], high[3];
      for (int i = 0; i < 3; ++i) {
        const float* at = source.data + (y + i - 1) * source.stride + x;
        const Floats a = load(at - 1), b = load(at), c = load(at + 1);
        low[i] = xsimd::min(xsimd::min(a, b), c);
        middle[i] = middle_of(a, b, c);
        high[i] = xsimd::max(xsimd::max(a, b), c);
      }
      const Floats value = middle_of(xsimd::max(xsimd::max(low[0], low[1]), low[2]),
                                     middle_of(middle[0], middle[1], middle[2]),
                                     xsimd::min(xsimd::min(high[0], high[1]), high[2]));
      (value * factor).store_unaligned(result.data + y * result.stride + x);
    }
  }
}

// Writes the votes of one row of cells, kTubeChannels apart.
template <int kPerCell>
inline void vote_row(const Differences& field, int row, int cells, float* to) {
  constexpr int kRun = 4 * kMaxLanes;
  const int width = cells * kPerCell;
  for (int start = 0; start < width; start += kRun) {
    const int count = std::min(kRun, width - start);
    float columns[kOrientations][kRun];
    for (int i = 0; i < count; i += kLanes) {
      Floats votes[kOrientations] = {};
      for (int j = 0; j < kPerCell; ++j) {
        const std::ptrdiff_t at = (row * kPerCell + j) * field.stride + start + i;
        const Floats x = load(field.right + at) - load(field.left + at);
        const Floats y = load(field.below + at) - load(field.above + at);
        const Floats floor = square_root(x * x + y * y) * kDiagonal;
        const Floats along[] = {x, (x + y) * kDiagonal, y, (y - x) * kDiagonal};
        for (int bin = 0; bin < 4; ++bin) {
          votes[bin] += xsimd::max(along[bin] - floor, Floats(0));
          votes[bin + 4] -= xsimd::min(along[bin] + floor, Floats(0));
        }
      }
      for (int bin = 0; bin < kOrientations; ++bin) votes[bin].store_unaligned(&columns[bin][i]);
    }
    for (int i = 0; i < count; i += kPerCell, to += kTubeChannels) {
      for (int bin = 0; bin < kOrientations; ++bin) {
        float sum = columns[bin][i];
        for (int j = 1; j < kPerCell; ++j) sum += columns[bin][i + j];
        to[bin] = sum;
      }
    }
  }
}

void orientation_sums(const Differences* fields, View<float> sums) {
  const int cells = sums.width - 1;
  for (int y = 1; y < sums.height; ++y) {
    float* row = sums.data + y * sums.stride + kTubeChannels;
    for (int i = 0; i < kTubeChannels / kOrientations; ++i) {
      const auto vote = fields[i].per_cell == 2 ? vote_row<2> : vote_row<kCellPixels>;
      vote(fields[i], y - 1, cells, row + i * kOrientations);
    }
    for (int lane = 0; lane < kTubeChannels; lane += kLanes) {
      Floats so_far(0);
      for (int x = 0; x < cells; ++x) {
        float* at = row + x * kTubeChannels + lane;
        so_far += load(at);
        (so_far + load(at - sums.stride)).store_unaligned(at);
      }
    }
  }
}

void add_window(View<const float> sums, const Window& window, float* totals) {
  Edge columns[kMostWindowCells + 1], rows[kMostWindowCells + 1];
  for (int i = 0; i <= window.cells; ++i) {
    columns[i] = edge_at(window.left + i * window.cell_size, sums.width);
    rows[i] = edge_at(window.top + i * window.cell_size, sums.height);
  }
  for (int lane = 0; lane < kTubeChannels; lane += kLanes) {
    Floats above[kMostWindowCells] = {};
    for (int y = 0; y <= window.cells; ++y) {
      Floats left = sum_at(sums, kTubeChannels, columns[0], rows[y], lane);
      for (int x = 0; x < window.cells; ++x) {
        const Floats right = sum_at(sums, kTubeChannels, columns[x + 1], rows[y], lane);
        const Floats column = right - std::exchange(left, right);
        const Floats sum = xsimd::max(column - std::exchange(above[x], column), Floats(0));
        if (y == 0) continue;
        float* total = totals + ((y - 1) * window.cells + x) * kTubeChannels + lane;
        (load(total) + sum).store_unaligned(total);
      }
    }
  }
}

}  // namespace
}  // namespace posecue
