#include "cascade/roots.hpp"

namespace posecue {

FilterBank::FilterBank(const std::vector<std::int8_t>& filters, int width, int height, int channels)
    : channels_(channels) {
  const std::size_t taps = width * height * channels / 4, count = filters.size() / (4 * taps);
  const std::size_t groups = (count + kMaxLanes - 1) / kMaxLanes;
  layout_ = {nullptr, int(groups * kMaxLanes), height, width * channels / 4};
  taps_.resize(groups * taps);
  for (std::size_t filter = 0; filter < count; ++filter) {
    for (std::size_t tap = 0; tap < taps; ++tap) {
      std::copy_n(&filters[4 * (filter * taps + tap)], 4,
                  taps_[filter / kMaxLanes * taps + tap].weights[filter % kMaxLanes]);
    }
  }
}

void FilterBank::score(const Kernels& kernels, const std::uint8_t* map, std::ptrdiff_t row_cells,
                       const int (&cells)[kBankBatch], std::int32_t* scores) const {
  const std::uint8_t* windows[kBankBatch];
  for (int i = 0; i < kBankBatch; ++i) windows[i] = map + std::ptrdiff_t(cells[i]) * channels_;
  BankView bank = layout_;
  bank.weights = taps_[0].weights[0];
  kernels.bank_scores(bank, windows, row_cells * channels_, scores);
}

Roots::Roots(const Kernels& kernels, const Templates& t)
    : kernels_(kernels),
      templates_(t),
      shape_(t.root_shape, t.root_width, t.root_height, kShapeChannels),
      motion_(t.root_motion, t.root_width, t.root_height, kMotionChannels) {}

const std::int32_t* Roots::score_batch(Snippet& snippet, std::span<const Place> batch,
                                       std::vector<std::int32_t>& scratch) const {
  const Templates& t = templates_;
  const Level& level = snippet.levels()[batch[0].level];
  int cells[kBankBatch] = {};
  for (std::size_t i = 0; i < batch.size(); ++i) {
    snippet.cells(batch[i].level, {batch[i].x, batch[i].y, t.root_width, t.root_height});
    cells[i] = level.cell_index(batch[i].x, batch[i].y);
  }
  snippet.stopwatch().count(batch.size() * (t.root_shape.size() + t.root_motion.size()));
  scratch.resize(kBankBatch * (shape_.padded_count() + motion_.padded_count()));
  std::int32_t *totals = scratch.data(), *shapes = totals + kBankBatch * motion_.padded_count();
  shape_.score(kernels_, level.shape.data(), level.row_cells(), cells, shapes);
  motion_.score(kernels_, level.motion.data(), level.row_cells(), cells, totals);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    std::int32_t* __restrict total = totals + i * motion_.padded_count();
    const std::int32_t* bias = t.bias.data();
    for (int shape = 0; shape < t.shapes; ++shape) {
      const std::int32_t shared = shapes[i * shape_.padded_count() + shape];
      for (int m = 0; m < t.motions; ++m) *total++ += shared + *bias++;
    }
  }
  return totals;
}

}  // namespace posecue
