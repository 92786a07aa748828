// The features of one video's newest three frames. Each frame's octaves and flow are computed
// once and serve the snippets that follow, and no buffer is allocated after the first frame.
#pragma once

#include <optional>

#include "features/history.hpp"
#include "features/pyramid.hpp"
#include "features/steadying.hpp"
#include "image/scaler.hpp"

namespace posecue {

class Snippet {
 public:
  static constexpr int kShortestSide = 32, kLongestSide = 4096;

  // The size is the working size. Throws std::invalid_argument when it or an option is off limits.
  Snippet(const Kernels& kernels, int width, int height, const PyramidOptions& options,
          bool keeps_history, bool steadies);

  // Takes a frame of any size, `seconds` after the last.
  void push(Pixels frame, bool is_bgr, float seconds);
  // Forgets the frames so far: the next one shows no motion.
  void reset() { frames_ = 0; }
  bool is_complete() const { return frames_ == kFrames; }

  int levels_per_octave() const { return options_.levels_per_octave; }
  const std::vector<Level>& levels() const { return pyramid_.levels(); }
  // A level, with at least the cells in `area` current.
  const Level& cells(int level, CellRect area) {
    pyramid_.fill(level, area, newest_, motion_, stopwatch_);
    return levels()[level];
  }

  const Picture& picture() const { return newest_[0]; }
  const FlowField& flow() const { return flow_.field(); }
  const Motion& motion() const { return motion_; }
  const BlockCounts& moving() const { return changes_.moving(); }
  // Into the newest frame. None where the camera was still.
  const Affine& camera_motion() const { return steadying_.motion(); }
  Stopwatch& stopwatch() { return stopwatch_; }
  // Null unless the snippet keeps one.
  History* history() { return history_ ? &*history_ : nullptr; }

 private:
  static constexpr int kFrames = 3;

  const Octaves& steadied();

  const Kernels& kernels_;
  PyramidOptions options_;
  Scaler scaler_;
  Octaves newest_, previous_;
  Steadying steadying_;
  bool steadies_;
  Changes changes_;
  Flow flow_;
  Motion motion_;
  Pyramid pyramid_;
  std::optional<History> history_;
  Stopwatch stopwatch_;
  int frames_ = 0;
};

}  // namespace posecue
