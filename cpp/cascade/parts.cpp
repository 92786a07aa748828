#include "cascade/parts.hpp"

#include <cmath>

namespace posecue {
namespace {

constexpr int kMaxDisplacements = (2 * kMaxReach + 1) * (2 * kMaxReach + 1);
constexpr std::int32_t kUnplaced = -kLargestScore;
constexpr std::size_t kCells = kPartCells * kPartCells;

}  // namespace

Parts::Parts(const Kernels& kernels, const Templates& t)
    : kernels_(kernels), templates_(t), displacements_(t.shapes * t.parts) {
  const std::int32_t* costs = t.deformation.data();
  for (std::vector<Displacement>& options : displacements_) {
    for (int dy = -t.reach; dy <= t.reach; ++dy) {
      for (int dx = -t.reach; dx <= t.reach; ++dx) {
        options.push_back(
            {dx, dy, (costs[0] + costs[1] * dx) * dx + (costs[2] + costs[3] * dy) * dy});
      }
    }
    std::ranges::stable_sort(options, {}, &Displacement::cost);
    costs += 4;
  }
}

std::span<Candidate> Parts::place(Snippet& snippet, std::span<Candidate> matches, bool prune,
                                  const PartLimits& limits) const {
  const Templates& t = templates_;
  for (int part = 0; part < t.parts && !matches.empty(); ++part) {
    // Each motion template may have put a parent part somewhere else.
    const bool on_root = t.parents[matches[0].index / t.motions * t.parts + part] < 0;
    const std::size_t together = on_root ? matches.size() : 1;
    for (std::size_t first = 0; first < matches.size(); first += together) {
      place_one(snippet, matches.subspan(first, together), part, prune, limits);
    }
    const auto dropped = std::ranges::remove_if(matches, [&](const Candidate& match) {
      return match.score == kUnplaced ||
             (prune && match.score < t.score_floor(match.index, part + 1));
    });
    matches = matches.first(matches.size() - dropped.size());
  }
  return matches;
}

void Parts::place_one(Snippet& snippet, std::span<Candidate> matches, int part, bool prune,
                      const PartLimits& limits) const {
  const Templates& t = templates_;
  const int count = int(matches.size()), slot = matches[0].index / t.motions * t.parts + part;
  const Place root = matches[0].place;
  const int parent = t.parents[slot];
  const int x = t.anchors[2 * slot] + (parent < 0 ? 2 * root.x : matches[0].parts[parent].x);
  const int y = t.anchors[2 * slot + 1] + (parent < 0 ? 2 * root.y : matches[0].parts[parent].y);
  const int side = kPartCells + 2 * t.reach;
  const Level& level = snippet.cells(root.level - snippet.levels_per_octave(),
                                     {x - t.reach, y - t.reach, side, side});

  std::int32_t affordable = prune ? -kLargestScore : kLargestScore;
  for (const Candidate& match : matches) {
    const std::int32_t floor = t.deformation_floors[match.index * t.parts + part];
    affordable = std::max(affordable, match.score - floor);
  }
  const auto is_too_far = [&](int shift, int anchor, int axis) {
    const float wanted = std::round(limits.corners[2 * part + axis]) - anchor;
    return std::abs(shift - std::clamp<float>(wanted, -t.reach, t.reach)) > limits.slack;
  };
  const Displacement* tried[kMaxDisplacements];
  int cells[kMaxDisplacements], tried_count = 0;
  for (const Displacement& option : displacements_[slot]) {
    if (option.cost > affordable) break;
    if (!limits.corners.empty() && (is_too_far(option.dx, x, 0) || is_too_far(option.dy, y, 1))) {
      continue;
    }
    tried[tried_count] = &option;
    cells[tried_count++] = level.cell_index(x + option.dx, y + option.dy);
  }

  snippet.stopwatch().count(tried_count * t.rotations * kCells *
                            (kShapeChannels + count * kMotionChannels));
  std::int32_t best[kMaxMotions], scores[kMaxDisplacements * kMaxMotions];
  std::ranges::fill(best, kUnplaced);
  for (int rotation = 0; rotation < t.rotations; ++rotation) {
    PartFilters filters{
        &t.part_shape[(slot * t.rotations + rotation) * kCells * kShapeChannels], {}, count};
    for (int m = 0; m < count; ++m) {
      const int filter = (matches[m].index * t.parts + part) * t.rotations + rotation;
      filters.motions[m] = &t.part_motion[filter * kCells * kMotionChannels];
    }
    kernels_.part_scores(filters, level.maps(), cells, tried_count, scores);
    for (int m = 0; m < count; ++m) {
      // A gain and its index in one number: a maximum has no branch to mispredict.
      std::int64_t top = std::int64_t(kUnplaced) << 8;
      for (int i = 0; i < tried_count; ++i) {
        top = std::max(top, (std::int64_t(scores[i * count + m] - tried[i]->cost) << 8) + 255 - i);
      }
      if (top >> 8 <= best[m]) continue;
      best[m] = std::int32_t(top >> 8);
      const Displacement* chosen = tried[255 - (top & 255)];
      matches[m].parts[part] = {chosen->dx, chosen->dy, rotation, x + chosen->dx, y + chosen->dy};
    }
  }
  for (int m = 0; m < count; ++m) {
    matches[m].score = best[m] == kUnplaced ? kUnplaced : matches[m].score + best[m];
  }
}

}  // namespace posecue
