// Where a snippet's time goes. Each moment counts for one stage, the innermost that is running.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

namespace posecue {

enum class Stage {
  kOutside,
  kScale,
  kCamera,
  kChanges,
  kFlow,
  kMotion,
  kHog,
  kGate,
  kRoots,
  kParts,
  kHistory
};
inline constexpr std::array kStageNames = {"outside", "scale",  "camera", "changes",
                                           "flow",    "motion", "hog",    "gate",
                                           "roots",   "parts",  "history"};

class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;
  struct Total {
    Clock::duration time{};
    std::int64_t work = 0;  // multiplications where a stage applies filters, and otherwise pixels
  };

  // Runs a stage for as long as it lives.
  class Lap {
   public:
    Lap(Stopwatch& watch, Stage stage, std::int64_t work = 0)
        : watch_(watch), outer_(watch.turn_to(stage)) {
      watch.count(work);
    }
    Lap(const Lap&) = delete;
    ~Lap() { watch_.turn_to(outer_); }

   private:
    Stopwatch& watch_;
    Stage outer_;
  };

  void count(std::int64_t work) { totals_[int(running_)].work += work; }
  const std::array<Total, kStageNames.size()>& totals() const { return totals_; }

 private:
  Stage turn_to(Stage stage) {
    const Clock::time_point now = Clock::now();
    totals_[int(running_)].time += now - std::exchange(since_, now);
    return std::exchange(running_, stage);
  }

  std::array<Total, kStageNames.size()> totals_;
  Stage running_ = Stage::kOutside;
  Clock::time_point since_ = Clock::now();
};

}  // namespace posecue
