#include "features/steadying.hpp"

#include <cstdlib>

namespace posecue {
namespace {

// Summed over a block, in grey levels.
constexpr int kSharpEdge = 40, kLeastChange = 10;
constexpr int kFewestEdges = 4;  // blocks in a tile
constexpr float kSharpTile = 0.4f;
// In working pixels. A slower camera changes no block.
constexpr float kLeastShift = 0.12f, kLargestStray = 0.12f, kStrayShare = 0.25f;

}  // namespace

Steadying::Steadying(const Kernels& kernels, const Octaves& layout)
    : kernels_(kernels),
      differences_(layout[1].width() / 2, layout[1].height() / 2),
      edges_(differences_) {}

const Octaves& Steadying::steady(const Octaves& before, const Octaves& after) {
  frames_still_ = std::min(frames_still_ + 1, kLongAgo);
  motion_ = {};
  if (!rim_has_changed(before[1], after[1])) return before;
  if (!fit_) fit_.emplace(before);
  const Affine motion = fit_->fit(before, after);
  if (!witnesses_agree()) return before;
  frames_still_ = 0;
  motion_ = motion;
  if (!aligned_) aligned_ = before;
  align(before[0], after[0], motion_, aligned_->base());
  aligned_->rebuild(kernels_);
  return *aligned_;
}

// A moving camera changes the picture where it has edges, and noise changes it everywhere.
bool Steadying::rim_has_changed(const Picture& before, const Picture& after) {
  Pixels shifted = after.view();
  shifted.data += shifted.stride + 1;
  kernels_.block_differences(after.view(), shifted, edges_.writable());
  kernels_.block_differences(before.view(), after.view(), differences_.writable());
  int sharp_tiles = 0, changed_tiles = 0;
  const int width = edges_.width(), height = edges_.height();
  for (int tile = 0; tile < kFitTiles; ++tile) {
    if (!is_rim(tile)) continue;
    const auto [row, column] = std::div(tile, kFitColumns);
    int sharp = 0, changed = 0;
    for (int y = row * height / kFitRows; y < (row + 1) * height / kFitRows; ++y) {
      const std::uint16_t *edges = edges_.row(y), *differences = differences_.row(y);
      for (int x = column * width / kFitColumns; x < (column + 1) * width / kFitColumns; ++x) {
        sharp += edges[x] >= kSharpEdge;
        changed += (edges[x] >= kSharpEdge) & (differences[x] > kLeastChange);
      }
    }
    sharp_tiles += sharp >= kFewestEdges;
    changed_tiles += sharp >= kFewestEdges && 5 * changed >= sharp;
  }
  const bool moved_lately = frames_still_ < kLongAgo;
  return moved_lately || (changed_tiles >= 2 && 5 * changed_tiles >= 3 * sharp_tiles);
}

// More of the rim must go along than not. A camera that has been still needs more witnesses.
bool Steadying::witnesses_agree() const {
  int moved = 0, moved_at_rim[2] = {}, moved_high_up = 0, others_at_rim = 0;
  for (int tile = 0; tile < kFitTiles; ++tile) {
    const auto [sharpness, shift, stray] = fit_->witnesses()[tile];
    if (sharpness < kSharpTile) continue;
    const bool agrees = stray < std::min(kLargestStray + kStrayShare * shift, 0.6f * shift);
    const bool went_along = agrees && shift >= kLeastShift;
    moved += went_along;
    if (!is_rim(tile)) continue;
    moved_at_rim[2 * (tile % kFitColumns) >= kFitColumns] += went_along;
    moved_high_up += went_along && 2 * tile < kFitTiles;  // above any shoulders
    others_at_rim += !agrees && shift >= kLeastShift;
  }
  const auto [left, right] = moved_at_rim;
  if (left + right <= others_at_rim) return false;
  if (frames_still_ < kLongAgo) return moved >= 3;
  return moved >= 6 && moved_high_up >= 2 &&
         ((left && right && left + right >= 3) || left + right >= 5);
}

}  // namespace posecue
