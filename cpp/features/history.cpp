#include "features/history.hpp"

#include <cmath>

namespace posecue {
namespace {

constexpr int kMostMoments = 34;  // the oldest age at the detector's fastest rate, and two more
constexpr float kUnitsPerBlock = 64, kUnitsPerSecond = 1000;
constexpr int kChanged = 4;
// What stands in for time before the first frame is at least this long.
constexpr float kStandInSeconds = 0.4f;

// Calls add(block, share) for each block between two edges.
template <class Add>
void for_overlaps(float from, float to, Add add) {
  for (int block = int(from); block < to; ++block) {
    add(block, std::min(to, block + 1.0f) - std::max(from, float(block)));
  }
}

std::uint8_t byte(float value) { return std::uint8_t(std::clamp(value + 0.5f, 0.0f, 255.0f)); }

}  // namespace

History::History(int width, int height)
    : width_(width),
      height_(height),
      slots_(kMostMoments, Totals(width * height * kMeasures)),
      row_(width * kMeasures) {
  clear();
}

void History::clear() { moments_.assign(1, {0, 0}); }

void History::update(const Motion& motion, const Changes& changes, float seconds) {
  const Moment last = moments_.front();
  const int slot = (last.slot + changes.any_moved_now()) % kMostMoments;
  if (moments_.size() == kMostMoments) moments_.pop_back();
  moments_.push_front({last.time + seconds, slot});
  if (slot == last.slot) return;

  slots_[slot] = slots_[last.slot];
  const auto changed = std::uint16_t(seconds * kUnitsPerSecond + 0.5f);
  const auto units = [&](float speed) {
    return std::uint16_t(std::min(std::abs(speed) * seconds * kUnitsPerBlock + 0.5f, 4096.0f));
  };
  for (int y = 0; y < height_; ++y) {
    const std::uint8_t* ages = changes.ages().row(y);
    for (int x = 0; x < width_; ++x) {
      if (ages[x] > 1) continue;
      std::uint16_t* totals = &slots_[slot][(y * width_ + x) * kMeasures];
      const auto [across, down] = motion.velocity(x, y);
      totals[across > 0 ? 0 : 2] += units(across);
      totals[down > 0 ? 1 : 3] += units(down);
      totals[kChanged] += ages[x] == 0 ? changed : 0;
    }
  }
}

std::size_t History::nearest(double age) const {
  const double time = moments_.front().time - age;
  const auto off = [&](const Moment& moment) { return std::abs(moment.time - time); };
  return std::ranges::min_element(moments_, {}, off) - moments_.begin();
}

void History::pool(const Totals& newer, const Totals& older, const Edges& columns,
                   const Edges& rows, float (&sums)[kSide][kSide][kMeasures]) {
  const int first = int(columns.front()) * kMeasures;
  const int last = int(std::ceil(columns.back())) * kMeasures;
  float* __restrict row = row_.data();
  for (int y = 0; y < kSide; ++y) {
    std::fill(row + first, row + last, 0.0f);
    for_overlaps(rows[y], rows[y + 1], [&](int block, float share) {
      const std::size_t start = std::size_t(block) * width_ * kMeasures;
      const std::uint16_t *to = &newer[start], *from = &older[start];
      for (int i = first; i < last; ++i) row[i] += share * std::uint16_t(to[i] - from[i]);
    });
    for (int x = 0; x < kSide; ++x) {
      for_overlaps(columns[x], columns[x + 1], [&](int block, float share) {
        for (int m = 0; m < kMeasures; ++m) sums[y][x][m] += share * row[block * kMeasures + m];
      });
    }
  }
}

void History::describe(const Anchor& anchor, std::uint8_t* cells) {
  const float torso = anchor.torso / kBlockPixels;
  Edges columns, rows;
  for (int i = 0; i <= kSide; ++i) {
    columns[i] = std::clamp<float>(anchor.x / kBlockPixels + kColumnEdges[i] * torso, 0, width_);
    rows[i] = std::clamp<float>(anchor.y / kBlockPixels + kRowEdges[i] * torso, 0, height_);
  }
  const auto for_cells = [&](auto write) {
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const float area = (columns[x + 1] - columns[x]) * (rows[y + 1] - rows[y]);
        if (area > 1e-3f) write(x, y, area, cells + (y * kSide + x) * kChannels);
      }
    }
  };
  std::fill_n(cells, kBytes, 0);
  const std::uint8_t size = byte(32 * std::log2(torso));
  for_cells([&](int x, int y, float area, std::uint8_t* cell) {
    const float whole = (kColumnEdges[x + 1] - kColumnEdges[x]) * (kRowEdges[y + 1] - kRowEdges[y]);
    cell[kChannels - 2] = byte(255 * area / (whole * torso * torso));
    cell[kChannels - 1] = size;
  });

  const double known = moments_.front().time - moments_.back().time;
  for (int stretch = 0; stretch < kStretches && known > 0; ++stretch) {
    const double from = kAges[stretch], to = kAges[stretch + 1];
    const std::size_t oldest = std::max<std::size_t>(nearest(to), 1);
    const std::size_t newest = nearest(to > known ? std::min(from, known - kStandInSeconds) : from);
    const Moment newer = moments_[std::min(newest, oldest - 1)], older = moments_[oldest];
    if (newer.slot == older.slot) continue;
    float sums[kSide][kSide][kMeasures] = {};
    pool(slots_[newer.slot], slots_[older.slot], columns, rows, sums);
    const float seconds = float(newer.time - older.time);
    for_cells([&](int x, int y, float area, std::uint8_t* cell) {
      const float to_speed = 1 / (area * seconds * kUnitsPerBlock * torso);
      cell += stretch * kMeasures;
      for (int m = 0; m < kChanged; ++m) {
        cell[m] = byte(kSpeedScale * std::sqrt(sums[y][x][m] * to_speed));
      }
      cell[kChanged] = byte(255 * sums[y][x][kChanged] / (area * seconds * kUnitsPerSecond));
    });
  }
}

}  // namespace posecue
