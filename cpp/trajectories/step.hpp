// What is kept of one pair of frames. Places are in working pixels of the earlier frame, from its
// top left corner; x runs right and y down.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "features/flow.hpp"
#include "image/affine.hpp"

namespace posecue {

inline constexpr int kTubeOctaves = 2;

struct Point {
  float x, y;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float factor) const { return {x * factor, y * factor}; }
  float squared() const { return x * x + y * y; }
};

struct Step {
  // One octave's flow, a vector for 2x2 of its pixels, and its histograms, a cell for 4x4.
  struct Layer {
    Layer(int width, int height)
        : flow(width / 2, height / 2),
          columns(width / kCellPixels + 1),
          rows(height / kCellPixels + 1),
          values(columns * rows * kTubeChannels) {}
    View<const float> sums() const {
      return {values.data(), columns, rows, columns * kTubeChannels};
    }

    FlowField flow;  // forwards, in working pixels, less the camera's motion
    int columns, rows;
    std::vector<float> values;
  };

  Step(int width, int height) : centre{0.5f * width, 0.5f * height} {
    for (int i = 0; i < kTubeOctaves; ++i) layers.emplace_back(width >> i, height >> i);
  }

  // How far a place within the picture moves by itself.
  Point own_motion(Point place, int octave) const {
    const FlowField& flow = layers[octave].flow;
    // Counted from one block into the border, so that truncation rounds down.
    const Point at = place * (octave ? 0.25f : 0.5f) + Point{0.5f, 0.5f};
    const int column = int(at.x), row = int(at.y);
    const float across = at.x - column, down = at.y - row;
    const auto between = [&](const Plane<float>& plane) {
      const float *top = plane.row(row - 1) + column - 1, *bottom = top + plane.stride();
      const float upper = top[0] + (top[1] - top[0]) * across;
      return upper + (bottom[0] + (bottom[1] - bottom[0]) * across - upper) * down;
    };
    return {between(flow.u), between(flow.v)};
  }

  // Where the camera's motion takes a place.
  Point carried(Point place) const {
    const auto [x, y] = place - centre;
    return place - Point{camera.u * centre.x + camera.ux * x + camera.uy * y,
                         camera.v * centre.x + camera.vx * x + camera.vy * y};
  }

  // The squared length of the motion that neither the camera nor parallax explains.
  float unexplained(Point from, Point to, Point own) const {
    if (!fundamental) return own.squared();
    const auto line = [&](int i) {
      return (*fundamental)[3 * i] * from.x + (*fundamental)[3 * i + 1] * from.y +
             (*fundamental)[3 * i + 2];
    };
    const Point normal{line(0), line(1)};
    const float off = normal.x * to.x + normal.y * to.y + line(2);
    return std::min(own.squared(), off * off / (normal.squared() + 1e-30f));
  }

  // Flow means nothing where the picture is flat.
  bool is_textured(Point place, int octave) const;

  Point centre;
  std::vector<Layer> layers;
  Affine camera;                                    // from the later frame to the earlier
  std::optional<std::array<float, 9>> fundamental;  // only where the scene shows parallax
};

}  // namespace posecue
