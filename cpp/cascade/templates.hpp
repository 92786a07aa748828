// Moving pose templates, as integers. A shape is a root and its parts; each shape has `motions`
// motion templates, and template t is motion t % motions on shape t / motions. Parts lie one
// octave finer than the root. A score is
//
//   bias + root shape + root motion + sum over parts of the best (shape + motion - deformation)
//
// where the best is taken over displacements and rotations.
#pragma once

#include <cstdint>
#include <vector>

namespace posecue {

inline constexpr int kMaxParts = 12;
inline constexpr int kMaxReach = 4;
// Bounds on the integers below, under which no score overflows.
inline constexpr std::int32_t kLargestScore = 1 << 28;
inline constexpr std::int32_t kLargestDeformation = 1 << 20;

struct Templates {
  int root_width = 0, root_height = 0;
  int origin_x = 0, origin_y = 0;  // the root's cell that must lie within the frame
  float torso = 3;                 // in root cells
  int shapes = 0, motions = 0, parts = 0, rotations = 0;
  int reach = 0;  // the furthest displacement of a part, in its cells

  std::vector<std::int8_t> root_shape;    // [shape][y][x][channel]
  std::vector<std::int8_t> root_motion;   // [template][y][x][channel]
  std::vector<std::int8_t> part_shape;    // [shape][part][rotation][y][x][channel]
  std::vector<std::int8_t> part_motion;   // [template][part][rotation][y][x][channel]
  std::vector<std::int32_t> parents;      // [shape][part]: an earlier part, or -1 for the root
  std::vector<std::int32_t> anchors;      // [shape][part][x, y]: from the parent's corner
  std::vector<std::int32_t> deformation;  // [shape][part]: the costs of dx, dx^2, dy, dy^2
  std::vector<std::int32_t> bias;         // [template]
  std::vector<std::int32_t> action;       // [shape]

  // The least score after the root and after each part; the last makes a candidate.
  std::vector<std::int32_t> score_floors;  // [template][parts + 1]
  // The least score so far, less a displacement's cost, at which a part is tried there.
  std::vector<std::int32_t> deformation_floors;  // [template][part]
  float least_moving = 0;                        // the least share of a root's window that moves

  int count() const { return shapes * motions; }
  std::int32_t score_floor(int index, int parts_placed) const {
    return score_floors[index * (parts + 1) + parts_placed];
  }
  // Throws std::invalid_argument unless all sizes agree and all values are within bounds.
  void validate() const;
};

// Where a template's root lies: its top left cell on a pyramid level.
struct Place {
  std::int32_t level, x, y;
  bool operator==(const Place&) const = default;
};

struct PartMatch {
  std::int32_t dx, dy, rotation;
  std::int32_t x, y;  // its corner, an octave below the root
};

struct Candidate {
  std::int32_t index;  // of the template
  Place place;
  std::int32_t score;
  PartMatch parts[kMaxParts];
};

}  // namespace posecue
