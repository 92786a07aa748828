// The camera's motion between two frames: Lucas-Kanade for one affine map, coarse to fine.
//
// The picture is cut into tiles. Each has about one vote however sharp it is, those at the rim have
// more, and those that disagree with the map lose theirs. So people do not pull the map along.
#pragma once

#include <array>

#include "image/affine.hpp"
#include "image/octaves.hpp"

namespace posecue {

inline constexpr int kFitColumns = 8, kFitRows = 6, kFitTiles = kFitColumns * kFitRows;

// The upper left and right of the picture, which even someone close to the camera leaves free.
constexpr bool is_rim(int tile) {
  const int column = tile % kFitColumns;
  return tile / kFitColumns < 4 && (column < 2 || column >= kFitColumns - 2);
}

class CameraFit {
 public:
  // What a tile says, in working pixels. Shifts count only across its edges.
  struct Witness {
    float sharpness;  // from 0 for a flat tile to 1
    float shift;      // what the map says of it
    float stray;      // how far it moved besides
  };

  explicit CameraFit(const Octaves& layout);

  Affine fit(const Octaves& before, const Octaves& after);
  // Of the last fit.
  const std::array<Witness, kFitTiles>& witnesses() const { return witnesses_; }

 private:
  struct Equations {
    float xx, xy, yy, bx, by;  // scaled to a trace of about 1
    float x, y;                // the tile's place
  };
  void measure(const Picture& before, const Picture& after, const Affine& motion, Picture& aligned);
  void improve(Affine& motion, float tolerance, bool is_shift_only);

  std::vector<Picture> aligned_;
  float half_width_;
  std::array<Equations, kFitTiles> equations_{};
  std::array<Witness, kFitTiles> witnesses_{};
};

}  // namespace posecue
