#include "features/snippet.hpp"

#include <stdexcept>

namespace posecue {
namespace {

const PyramidOptions& checked(const PyramidOptions& options, int width, int height) {
  if (std::min(width, height) < Snippet::kShortestSide ||
      std::max(width, height) > Snippet::kLongestSide) {
    throw std::invalid_argument("the working size must be 32 to 4096 pixels a side");
  }
  if (!(options.finest_cell >= 2 && options.finest_cell <= 64) || options.levels_per_octave < 1 ||
      options.levels_per_octave > 10) {
    throw std::invalid_argument("cells must be 2 to 64 pixels, at 1 to 10 levels an octave");
  }
  return options;
}

}  // namespace

Snippet::Snippet(const Kernels& kernels, int width, int height, const PyramidOptions& options,
                 bool keeps_history, bool steadies)
    : kernels_(kernels),
      options_(checked(options, width, height)),
      scaler_(kernels),
      newest_(width, height),
      previous_(width, height),
      steadying_(kernels, newest_),
      steadies_(steadies),
      changes_(kernels, width / kBlockPixels, height / kBlockPixels),
      flow_(kernels, newest_),
      motion_(kernels, width / kBlockPixels, height / kBlockPixels),
      pyramid_(kernels, width, height, options) {
  if (keeps_history) history_.emplace(width / kBlockPixels, height / kBlockPixels);
}

const Octaves& Snippet::steadied() {
  const Stopwatch::Lap lap(stopwatch_, Stage::kCamera, picture().width() * picture().height());
  return steadying_.steady(previous_, newest_);
}

void Snippet::push(Pixels frame, bool is_bgr, float seconds) {
  if (!(seconds >= 1e-3f && seconds <= 60)) {
    throw std::invalid_argument("frames must be 0.001 to 60 seconds apart");
  }
  std::swap(newest_, previous_);
  const int pixels = picture().width() * picture().height();
  {
    const Stopwatch::Lap lap(stopwatch_, Stage::kScale, frame.width * frame.height);
    scaler_.scale(frame, is_bgr, newest_.base());
    newest_.rebuild(kernels_);
  }
  const Stopwatch::Lap lap(stopwatch_, Stage::kChanges, pixels);
  if (frames_ == 0) {
    steadying_.reset();
    changes_.start(newest_[1]);
    flow_.clear();
    motion_.clear();
    if (history_) history_->clear();
  } else {
    const bool moved_before = changes_.any_moved_now();
    const Octaves& before = steadies_ ? steadied() : previous_;
    changes_.update(before[1], newest_[1], steadying_.has_moved() ? &steadying_.edges() : nullptr);
    if (changes_.any_moved_now()) {
      const Stopwatch::Lap flowing(stopwatch_, Stage::kFlow, pixels);
      flow_.update(before, newest_);
    } else if (moved_before) {
      flow_.clear();
    }
    const Stopwatch::Lap moving(stopwatch_, Stage::kMotion, pixels);
    motion_.update(flow_.field(), changes_, seconds);
    if (history_) history_->update(motion_, changes_, seconds);
  }
  pyramid_.expire(changes_.stale());
  frames_ = std::min(frames_ + 1, kFrames);
}

}  // namespace posecue
