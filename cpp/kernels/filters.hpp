// int8 filters on uint8 cells.
#pragma once

#include "kernels/vectors.hpp"

namespace posecue {
namespace {

// With a filter in each lane there is no sum across lanes, and a weight is loaded once for
// kBankBatch windows.
template <int kGroups>
inline void bank_groups(const BankView& bank, int filter, const std::uint8_t* const* windows,
                        std::ptrdiff_t row_bytes, std::int32_t* scores) {
  const std::ptrdiff_t group_bytes = std::ptrdiff_t(bank.rows) * bank.taps_per_row * kMaxLanes * 4;
  const std::int8_t* tap = bank.weights + filter / kMaxLanes * group_bytes + filter % kMaxLanes * 4;
  Ints sums[kGroups][kBankBatch] = {};
  for (int row = 0; row < bank.rows; ++row) {
    const std::ptrdiff_t end = row * row_bytes + 4 * bank.taps_per_row;
    for (std::ptrdiff_t at = row * row_bytes; at < end; at += 4, tap += 4 * kMaxLanes) {
#pragma GCC unroll 8
      for (int i = 0; i < kBankBatch; ++i) {
        const Ints features(load_four(windows[i] + at));
#pragma GCC unroll 2
        for (int group = 0; group < kGroups; ++group) {
          sums[group][i] = dot_add(sums[group][i], features, load_bytes(tap + group * group_bytes));
        }
      }
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < kBankBatch; ++i) {
#pragma GCC unroll 2
    for (int group = 0; group < kGroups; ++group) {
      sums[group][i].store_unaligned(scores + i * bank.filters + filter + group * kMaxLanes);
    }
  }
}

void bank_scores(const BankView& bank, const std::uint8_t* const* windows, std::ptrdiff_t row_bytes,
                 std::int32_t* scores) {
  int filter = 0;
  // Only the widest target has the registers for two groups at once.
  for (; kLanes == kMaxLanes && filter + 2 * kLanes <= bank.filters; filter += 2 * kLanes) {
    bank_groups<2>(bank, filter, windows, row_bytes, scores);
  }
  for (; filter < bank.filters; filter += kLanes) {
    bank_groups<1>(bank, filter, windows, row_bytes, scores);
  }
}

// A part's cells, or its filter, as whole vectors.
template <int kChannels>
struct PartVectors {
  static constexpr int kRowBytes = kPartCells * kChannels, kPerRow = kRowBytes / (4 * kLanes);

  void load(const void* corner, std::ptrdiff_t row_bytes) {
    for (int row = 0; row < kPartCells; ++row) {
      const char* bytes = static_cast<const char*>(corner) + row * row_bytes;
      for (int i = 0; i < kPerRow; ++i) rows[row][i] = load_bytes(bytes + 4 * kLanes * i);
    }
  }

  Ints score(const PartVectors& filter, Ints sums) const {
    for (int row = 0; row < kPartCells; ++row) {
      for (int i = 0; i < kPerRow; ++i) sums = dot_add(sums, rows[row][i], filter.rows[row][i]);
    }
    return sums;
  }

  Ints rows[kPartCells][kPerRow];
};

// With the number of motions known, the widest target holds all the filters in registers.
template <int kMotions>
void part_scores_of(const PartFilters& filters, const CellMaps& maps, const int* cells, int count,
                    std::int32_t* scores) {
  if constexpr (kMotions < kMaxMotions) {
    if (filters.motion_count > kMotions) {
      return part_scores_of<kMotions + 1>(filters, maps, cells, count, scores);
    }
  }
  PartVectors<kShapeChannels> shape_filter, shape;
  PartVectors<kMotionChannels> motion_filters[kMotions], motion;
  shape_filter.load(filters.shape, shape.kRowBytes);
  for (int m = 0; m < kMotions; ++m) motion_filters[m].load(filters.motions[m], motion.kRowBytes);
  const CellMaps from = maps;
  for (int i = 0; i < count; ++i) {
    const std::ptrdiff_t cell = cells[i];
    shape.load(from.shape + cell * kShapeChannels, from.row_cells * kShapeChannels);
    motion.load(from.motion + cell * kMotionChannels, from.row_cells * kMotionChannels);
    const Ints shared = shape.score(shape_filter, Ints(0));
    for (int m = 0; m < kMotions; ++m) {
      *scores++ = xsimd::reduce_add(motion.score(motion_filters[m], Ints(0)) + shared);
    }
  }
}

}  // namespace
}  // namespace posecue
