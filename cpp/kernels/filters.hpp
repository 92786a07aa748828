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

template <int kChannels>
inline Ints part_dot(Ints sums, const std::uint8_t* map, std::ptrdiff_t row_cells, int cell,
                     const std::int8_t* filter) {
  constexpr int kRowBytes = kPartCells * kChannels;
  for (int row = 0; row < kPartCells; ++row) {
    const std::uint8_t* features = map + (cell + row * row_cells) * kChannels;
    for (int i = 0; i < kRowBytes; i += 4 * kLanes) {
      sums = dot_add(sums, load_bytes(features + i), load_bytes(filter + row * kRowBytes + i));
    }
  }
  return sums;
}

void part_scores(const PartFilters& filters, const CellMaps& maps, const int* cells, int count,
                 std::int32_t* scores) {
  for (int i = 0; i < count; ++i) {
    const Ints shape =
        part_dot<kShapeChannels>(Ints(0), maps.shape, maps.row_cells, cells[i], filters.shape);
    for (int m = 0; m < filters.motion_count; ++m) {
      *scores++ = xsimd::reduce_add(part_dot<kMotionChannels>(shape, maps.motion, maps.row_cells,
                                                              cells[i], filters.motions[m]));
    }
  }
}

}  // namespace
}  // namespace posecue
