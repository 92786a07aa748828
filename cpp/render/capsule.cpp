#include "render/capsule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace posecue {
namespace {

constexpr float kLargestValue = 1e5f;
constexpr float kTiny = 1e-4f;

bool is_tame(const Capsule& capsule) {
  const auto values = std::bit_cast<std::array<float, sizeof(Capsule) / sizeof(float)>>(capsule);
  return std::ranges::all_of(values, [](float value) { return std::abs(value) < kLargestValue; });
}

Vector3 apply(const std::array<Vector3, 3>& rows, const Vector3& vector) {
  return {dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)};
}

float mix(float from, float to, float amount) { return from + amount * (to - from); }

Vector3 unit(const Vector3& vector) {
  const float scale = 1 / std::sqrt(dot(vector, vector) + 1e-12f);
  return {vector[0] * scale, vector[1] * scale, vector[2] * scale};
}

}  // namespace

CapsuleTracer::CapsuleTracer(const Capsule& capsule) : capsule_(capsule) {
  const auto& [start, end, axes, texture, open_end] = capsule;
  if (!is_tame(capsule) || start.radius <= 0 || end.radius <= 0) return;

  // The inverse Cholesky factor of the ellipsoid makes it round and keeps rays along z.
  const auto moment = [&](int i, int j) {
    const auto& a = capsule.axes;
    return a[0][i] * a[0][j] + a[1][i] * a[1][j] + a[2][i] * a[2][j];
  };
  const float xx = std::sqrt(moment(0, 0));
  const float yx = moment(1, 0) / xx;
  const float zx = moment(2, 0) / xx;
  const float yy = std::sqrt(moment(1, 1) - yx * yx);
  const float zy = (moment(2, 1) - zx * yx) / yy;
  const float zz = std::sqrt(moment(2, 2) - zx * zx - zy * zy);
  if (!(xx > kTiny && yy > kTiny && zz > kTiny)) return;
  to_ray_ = {{{1 / xx, 0, 0},
              {-yx / (xx * yy), 1 / yy, 0},
              {(yx * zy - yy * zx) / (xx * yy * zz), -zy / (yy * zz), 1 / zz}}};
  ray_axes_ = {apply(to_ray_, axes[0]), apply(to_ray_, axes[1])};

  line_ = apply(to_ray_, {end.centre[0] - start.centre[0], end.centre[1] - start.centre[1],
                          end.centre[2] - start.centre[2]});
  growth_ = end.radius - start.radius;
  flat_length2_ = line_[0] * line_[0] + line_[1] * line_[1];
  inverse_length2_ = 1 / (dot(line_, line_) + kTiny);
  edge_slope_ = growth_ / std::sqrt(std::max(flat_length2_ - growth_ * growth_, kTiny));

  const float radius = std::max(start.radius, end.radius);
  const float smear =
      std::max(std::hypot(start.smear_x, start.smear_y), std::hypot(end.smear_x, end.smear_y));
  reach_x_ = radius * xx + smear / 2 + 1;
  reach_y_ = radius * std::sqrt(moment(1, 1)) + smear / 2 + 1;
  drawable_ = true;
}

std::array<float, 2> CapsuleTracer::span(float y) const {
  const Vector3& from = capsule_.start.centre;
  const Vector3& to = capsule_.end.centre;
  if (y < std::min(from[1], to[1]) - reach_y_ || y > std::max(from[1], to[1]) + reach_y_) return {};
  const float rise = std::abs(to[1] - from[1]) > kTiny ? to[1] - from[1] : kTiny;
  const float first = mix(from[0], to[0], saturate((y - reach_y_ - from[1]) / rise));
  const float last = mix(from[0], to[0], saturate((y + reach_y_ - from[1]) / rise));
  return {std::min(first, last) - reach_x_, std::max(first, last) + reach_x_};
}

bool CapsuleTracer::trace(float x, float y, Hit& hit) const {
  const Capsule::End& start = capsule_.start;
  const Capsule::End& end = capsule_.end;
  const float dx = x - start.centre[0], dy = y - start.centre[1];
  const float u = to_ray_[0][0] * dx, v = to_ray_[1][0] * dx + to_ray_[1][1] * dy;

  // Coverage comes from the distance to the outline, in widths of the blur across it.
  const float projection = u * line_[0] + v * line_[1];
  const float offset = std::abs(u * line_[1] - v * line_[0]);
  float t = saturate((projection + offset * edge_slope_) / (flat_length2_ + kTiny));
  float radius = start.radius + t * growth_;
  float nu = u - t * line_[0], nv = v - t * line_[1];
  const float distance2 = nu * nu + nv * nv + kTiny;
  const float distance = std::sqrt(distance2);
  const float gx = nu * to_ray_[0][0] + nv * to_ray_[1][0], gy = nv * to_ray_[1][1];
  const float smear =
      gx * mix(start.smear_x, end.smear_x, t) + gy * mix(start.smear_y, end.smear_y, t);
  const float sharpness = distance / std::sqrt(gx * gx + gy * gy + smear * smear + kTiny);
  hit.coverage = saturate(0.5f + (radius - distance) * sharpness) -
                 saturate(0.5f - (radius + distance) * sharpness);
  if (hit.coverage <= 0) return false;

  // Inside the outline, the nearest of the swept spheres is the one tangent to their cone.
  const float flat_cone = flat_length2_ - growth_ * growth_;
  const float cone = flat_cone + line_[2] * line_[2];
  const bool wide_end_in_front = flat_cone < kTiny && growth_ * line_[2] <= 0;
  if (distance < radius && cone > kTiny && !wide_end_in_front) {
    const float k = projection + start.radius * growth_;
    const float c = cone * (u * u + v * v - start.radius * start.radius) - k * k;
    const float root = std::sqrt(std::max(k * k * line_[2] * line_[2] - flat_cone * c, 0.0f));
    t = saturate((k + line_[2] * (k * line_[2] - root) / flat_cone) / cone);
    radius = start.radius + t * growth_;
    nu = u - t * line_[0];
    nv = v - t * line_[1];
  }
  hit.normal = {nu, nv, -std::sqrt(std::max(radius * radius - nu * nu - nv * nv, 0.0f))};
  const float w = t * line_[2] + hit.normal[2];
  hit.depth = start.centre[2] + (w - to_ray_[2][0] * dx - to_ray_[2][1] * dy) / to_ray_[2][2];
  hit.along = (projection + w * line_[2]) * inverse_length2_;
  if (capsule_.open_end != 0) {
    hit.coverage *= saturate(0.5f + (1 - hit.along) * std::sqrt(flat_length2_));
  }
  return hit.coverage > 0;
}

Vector3 CapsuleTracer::view_normal(const Hit& hit) const {
  const auto& [u, v, w] = hit.normal;
  return unit({u * to_ray_[0][0] + v * to_ray_[1][0] + w * to_ray_[2][0],
               v * to_ray_[1][1] + w * to_ray_[2][1], w * to_ray_[2][2]});
}

float CapsuleTracer::texture_column(const Hit& hit) const {
  // The angle round a diamond is near enough to the true one and needs no arc tangent.
  const float side = dot(hit.normal, ray_axes_[0]), front = dot(hit.normal, ray_axes_[1]);
  const float quarters = 1 - front / (std::abs(side) + std::abs(front) + kTiny);
  return 0.5f + std::copysign(quarters, side) / 4;
}

}  // namespace posecue
