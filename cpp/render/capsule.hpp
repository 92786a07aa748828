// The renderer's one primitive. View space is x right, y down, z away, all in pixels.
#pragma once

#include <array>

namespace posecue {

using Vector3 = std::array<float, 3>;

// An ellipsoid swept along a line while its size changes. All floats, so that a row of an array
// is one capsule.
struct Capsule {
  struct End {
    Vector3 centre;
    float radius;
    float smear_x, smear_y;  // How far it moves while the shutter is open.
    float texture_row;       // As a fraction of the texture's height.
  };
  End start, end;
  // Semi-axes of the ellipsoid at radius 1. The texture wraps round the third, and its middle
  // column faces the second.
  std::array<Vector3, 3> axes;
  float texture;
  float open_end;  // Non-zero cuts the end's cap off, which leaves a hem.
};

// Where a pixel's ray meets a capsule.
struct Hit {
  float coverage;  // 0..1
  float depth;
  float along;     // 0 at the start, 1 at the end, and beyond on the caps.
  Vector3 normal;  // In ray space, of any length.
};

// A capsule made ready for many rays. In its "ray space" it is round and rays run along z.
class CapsuleTracer {
 public:
  explicit CapsuleTracer(const Capsule& capsule);

  // False for a capsule that is degenerate, not finite or absurdly large.
  bool drawable() const { return drawable_; }
  const Capsule& capsule() const { return capsule_; }

  // The x range outside which row `y` is untouched; empty if the first is not below the second.
  std::array<float, 2> span(float y) const;
  bool trace(float x, float y, Hit& hit) const;

  Vector3 view_normal(const Hit& hit) const;
  // 0..1 round the capsule.
  float texture_column(const Hit& hit) const;

 private:
  Capsule capsule_;
  std::array<Vector3, 3> to_ray_{};    // Rows of view space -> ray space; lower triangular.
  std::array<Vector3, 2> ray_axes_{};  // The first two axes in ray space.
  Vector3 line_{};                     // From start to end in ray space.
  float growth_ = 0;                   // Of the radius from start to end.
  float flat_length2_ = 0;             // Squared length of the line as the rays see it.
  float inverse_length2_ = 0;
  float edge_slope_ = 0;
  float reach_x_ = 0, reach_y_ = 0;
  bool drawable_ = false;
};

inline float dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Clamps to 0..1, and NaN to 0.
inline float saturate(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

}  // namespace posecue
