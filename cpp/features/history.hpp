// The last seconds of motion, pooled on a grid around a person: what the judge looks at.
//
// The grid is kColumnEdges by kRowEdges, in torsos from the neck: fine over the arms, and wide
// enough to show where the person came from. For each stretch of time between kAges, newest first,
// a cell has five channels:
//   0-3  the mean speed right, down, left and up, as kSpeedScale * sqrt(torsos a second)
//   4    the share of it that changed, out of 255
// The last two channels are the share of the cell within the picture, and the person's size.
#pragma once

#include <array>
#include <deque>

#include "features/motion.hpp"

namespace posecue {

struct Anchor {
  float x, y, torso;  // the neck and the length from it to the pelvis, in working pixels
};

class History {
 public:
  static constexpr std::array kColumnEdges = {-3.2f, -2.3f, -1.6f, -1.1f, -0.7f, -0.35f, 0.0f,
                                              0.35f, 0.7f,  1.1f,  1.6f,  2.3f,  3.2f};
  static constexpr std::array kRowEdges = {-2.4f, -1.5f, -1.0f, -0.6f, -0.25f, 0.1f, 0.45f,
                                           0.8f,  1.2f,  1.7f,  2.3f,  3.0f,   3.8f};
  static constexpr std::array kAges = {0.0f, 0.15f, 0.35f, 0.6f, 0.9f, 1.3f, 1.8f};  // seconds
  static constexpr int kSide = kRowEdges.size() - 1, kStretches = kAges.size() - 1;
  static constexpr int kMeasures = 5, kChannels = kStretches * kMeasures + 2;
  static constexpr int kBytes = kSide * kSide * kChannels;
  static constexpr float kSpeedScale = 80;

  // The size is in blocks.
  History(int width, int height);

  void clear();
  void update(const Motion& motion, const Changes& changes, float seconds);

  // Writes kBytes. Time before the first frame is taken to be like the oldest that was seen.
  void describe(const Anchor& anchor, std::uint8_t* cells);

 private:
  // Running totals for each block and measure. They wrap round, and only differences are read.
  using Totals = std::vector<std::uint16_t>;
  struct Moment {
    double time;
    int slot;  // frames in which nothing moved share one
  };
  using Edges = std::array<float, kSide + 1>;

  std::size_t nearest(double age) const;
  void pool(const Totals& newer, const Totals& older, const Edges& columns, const Edges& rows,
            float (&sums)[kSide][kSide][kMeasures]);

  int width_, height_;
  std::vector<Totals> slots_;
  std::deque<Moment> moments_;  // newest first
  std::vector<float> row_;
};

}  // namespace posecue
