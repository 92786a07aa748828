// Dense Lucas-Kanade on one octave. Each lane holds one 2x2 block of the later picture, and its
// flow says how far that block came. A window is the 3x3 blocks around, weighted 1-2-1.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

// As much as a gradient of two grey levels a pixel: a flatter window keeps its guess.
constexpr float kDamping = 4.0f * 64;
// The linear model holds for about a pixel.
constexpr float kLongestStep = 1.5f;
constexpr float kLaneNumbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

template <class Body>
inline void for_blocks(const FlowGrid& grid, Body body) {
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; x += kLanes) body(x, y, y * grid.stride + x);
  }
}

// Lanes past the row's end stay zero, as the planes' borders must.
inline void store_blocks(const FlowGrid& grid, int x, Floats values, float* to) {
  xsimd::select(load(kLaneNumbers) < Floats(float(grid.width - x)), values, Floats(0))
      .store_unaligned(to);
}

// For each block, the two pixels that begin at (dx, dy) from its corner.
struct PixelPair {
  Floats first, second;
};
inline PixelPair pixel_pair(Pixels picture, int x, int y, int dx, int dy) {
  const std::uint8_t* row = picture.data + (2 * y + dy) * picture.stride + 2 * x + dx;
  std::uint16_t pairs[kLanes];
  std::memcpy(pairs, row, sizeof pairs);
  const Ints lanes = Ints::load_unaligned(pairs);
  return {byte_of(lanes, 0), byte_of(lanes, 1)};
}

// The earlier picture where the block came from, less the block.
struct Residuals {
  PixelPair rows[2];
};
inline Residuals residuals(const FlowGrid& grid, int x, int y, Floats u, Floats v) {
  const Pixels before = grid.before;
  // Counted from two pixels into the border, so that truncation rounds down.
  const Floats left = xsimd::clip((load(kLaneNumbers) + float(x + 1)) * 2.0f - u, Floats(0),
                                  Floats(before.width + 1.0f));
  const Floats top = xsimd::clip(2.0f * (y + 1) - v, Floats(0), Floats(before.height + 1.0f));
  const Ints column = xsimd::to_int(left), row = xsimd::to_int(top);
  const Floats across = left - xsimd::to_float(column), down = top - xsimd::to_float(row);
  std::int32_t offsets[kLanes], bytes[3][kLanes];
  ((row - 2) * int(before.stride) + (column - 2)).store_unaligned(offsets);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int j = 0; j < 3; ++j) {
      bytes[j][lane] = load_four(before.data + offsets[lane] + j * before.stride);
    }
  }
  PixelPair lines[3];
  for (int j = 0; j < 3; ++j) {
    const Ints line = load_bytes(bytes[j]);
    const Floats middle = byte_of(line, 1);
    lines[j] = {lerp(byte_of(line, 0), middle, across), lerp(middle, byte_of(line, 2), across)};
  }
  Residuals errors;
  for (int j = 0; j < 2; ++j) {
    const PixelPair now = pixel_pair(grid.after, x, y, 0, j);
    errors.rows[j] = {lerp(lines[j].first, lines[j + 1].first, down) - now.first,
                      lerp(lines[j].second, lines[j + 1].second, down) - now.second};
  }
  return errors;
}

inline Floats window_sum(const float* centre, std::ptrdiff_t stride) {
  const auto line = [](const float* at) { return load(at - 1) + load(at + 1) + load(at) * 2.0f; };
  return line(centre - stride) + line(centre + stride) + line(centre) * 2.0f;
}

void flow_cost(const FlowGrid& grid, FlowPlanes flow, float* cost) {
  for_blocks(grid, [&](int x, int y, std::ptrdiff_t at) {
    Floats sum(0);
    for (const PixelPair& row : residuals(grid, x, y, load(flow.u + at), load(flow.v + at)).rows) {
      sum += xsimd::abs(row.first) + xsimd::abs(row.second);
    }
    store_blocks(grid, x, sum, cost + at);
  });
}

void flow_choose(const FlowGrid& grid, FlowPlanes flow, const float* cost, FlowPlanes rival,
                 const float* rival_cost) {
  for_blocks(grid, [&](int x, int, std::ptrdiff_t at) {
    const auto better =
        window_sum(rival_cost + at, grid.stride) < window_sum(cost + at, grid.stride);
    store_blocks(grid, x, xsimd::select(better, load(rival.u + at), load(flow.u + at)),
                 flow.u + at);
    store_blocks(grid, x, xsimd::select(better, load(rival.v + at), load(flow.v + at)),
                 flow.v + at);
  });
}

inline void widen(const FlowGrid& grid, NormalEquations& equations) {
  for (float** plane : {&equations.xx, &equations.xy, &equations.yy, &equations.x, &equations.y}) {
    std::swap(*plane, equations.spare);
    float *from = equations.spare, *to = *plane;
    for_blocks(grid, [&](int x, int, std::ptrdiff_t at) {
      store_blocks(grid, x, window_sum(from + at, grid.stride) * (1.0f / 16), to + at);
    });
  }
}

void flow_step(const FlowGrid& grid, FlowPlanes flow, NormalEquations scratch) {
  for_blocks(grid, [&](int x, int y, std::ptrdiff_t at) {
    const Floats u = load(flow.u + at), v = load(flow.v + at);
    const Residuals errors = residuals(grid, x, y, u, v);
    Floats xx(0), xy(0), yy(0), bx(0), by(0);
    const auto add = [&](Floats gx, Floats gy, Floats error) {
      // Each block is linearised about its own flow, so neighbours that disagree still add up.
      const Floats target = error + gx * u + gy * v;
      xx += gx * gx;
      xy += gx * gy;
      yy += gy * gy;
      bx += gx * target;
      by += gy * target;
    };
    for (int j = 0; j < 2; ++j) {
      const PixelPair left = pixel_pair(grid.after, x, y, -1, j);
      const PixelPair right = pixel_pair(grid.after, x, y, 1, j);
      const PixelPair up = pixel_pair(grid.after, x, y, 0, j - 1);
      const PixelPair down = pixel_pair(grid.after, x, y, 0, j + 1);
      add((right.first - left.first) * 0.5f, (down.first - up.first) * 0.5f, errors.rows[j].first);
      add((right.second - left.second) * 0.5f, (down.second - up.second) * 0.5f,
          errors.rows[j].second);
    }
    store_blocks(grid, x, xx, scratch.xx + at);
    store_blocks(grid, x, xy, scratch.xy + at);
    store_blocks(grid, x, yy, scratch.yy + at);
    store_blocks(grid, x, bx, scratch.x + at);
    store_blocks(grid, x, by, scratch.y + at);
  });
  for (int i = 0; i < scratch.widenings; ++i) widen(grid, scratch);
  for_blocks(grid, [&](int x, int, std::ptrdiff_t at) {
    const Floats u = load(flow.u + at), v = load(flow.v + at);
    const Floats xx = window_sum(scratch.xx + at, grid.stride) + kDamping;
    const Floats xy = window_sum(scratch.xy + at, grid.stride);
    const Floats yy = window_sum(scratch.yy + at, grid.stride) + kDamping;
    const Floats bx = window_sum(scratch.x + at, grid.stride) + u * kDamping;
    const Floats by = window_sum(scratch.y + at, grid.stride) + v * kDamping;
    const Floats inverse = divide(1.0f, xx * yy - xy * xy);
    const auto towards = [](Floats from, Floats to) {
      return xsimd::clip(to, from - kLongestStep, from + kLongestStep);
    };
    store_blocks(grid, x, towards(u, (yy * bx - xy * by) * inverse), flow.u + at);
    store_blocks(grid, x, towards(v, (xx * by - xy * bx) * inverse), flow.v + at);
  });
}

}  // namespace
}  // namespace posecue
