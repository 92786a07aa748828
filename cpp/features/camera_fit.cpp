#include "features/camera_fit.hpp"

#include <cmath>
#include <cstdlib>

namespace posecue {
namespace {

constexpr int kFinestOctave = 1, kSteps = 2, kReweighings = 4;
// A tile whose gradients are this steep, in grey levels a pixel, has half a vote.
constexpr float kHalfSharp = 2.5f;
constexpr float kRimVotes = 2.5f;
// In pixels of the octave: the stray at which a tile keeps a quarter of its vote.
constexpr float kTolerance = 0.2f;
// Keeps the map still in the directions of which the picture says nothing.
constexpr double kDamping = 0.02;

// Gaussian elimination. The matrix is positive definite, so it needs no pivoting.
std::array<double, 6> solve(double (&rows)[6][7]) {
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < 6; ++j) {
      const double share = i == j ? 0 : rows[j][i] / rows[i][i];
      for (int k = i; k < 7; ++k) rows[j][k] -= share * rows[i][k];
    }
  }
  std::array<double, 6> solution;
  for (int i = 0; i < 6; ++i) solution[i] = rows[i][6] / rows[i][i];
  return solution;
}

}  // namespace

CameraFit::CameraFit(const Octaves& layout) : half_width_(0.5f * layout[0].width()) {
  for (int octave = kFinestOctave; octave < layout.count(); ++octave) {
    aligned_.emplace_back(layout[octave].width(), layout[octave].height());
  }
}

Affine CameraFit::fit(const Octaves& before, const Octaves& after) {
  Affine motion;
  for (int octave = before.count() - 1; octave >= kFinestOctave; --octave) {
    for (int step = 0; step < kSteps; ++step) {
      measure(before[octave], after[octave], motion, aligned_[octave - kFinestOctave]);
      improve(motion, kTolerance * (1 << octave), octave > kFinestOctave + 1);
    }
  }
  return motion;
}

void CameraFit::measure(const Picture& before, const Picture& after, const Affine& motion,
                        Picture& aligned) {
  align(before, after, motion, aligned.writable());
  const int width = after.width(), height = after.height();
  const float half = 0.5f * width;
  for (int tile = 0; tile < kFitTiles; ++tile) {
    const auto [row, column] = std::div(tile, kFitColumns);
    const int left = column * width / kFitColumns, right = (column + 1) * width / kFitColumns;
    const int top = row * height / kFitRows, bottom = (row + 1) * height / kFitRows;
    double sums[5] = {};
    for (int y = top; y < bottom; ++y) {
      const std::uint8_t *now = after.row(y), *then = aligned.row(y);
      const std::uint8_t *above = after.row(y - 1), *below = after.row(y + 1);
      int xx = 0, xy = 0, yy = 0, bx = 0, by = 0;
      for (int x = left; x < right; ++x) {
        // Twice the gradient.
        const std::int16_t gx = now[x + 1] - now[x - 1], gy = below[x] - above[x];
        const std::int16_t error = then[x] - now[x];
        xx += gx * gx, xy += gx * gy, yy += gy * gy, bx += gx * error, by += gy * error;
      }
      sums[0] += xx, sums[1] += xy, sums[2] += yy, sums[3] += 2 * bx, sums[4] += 2 * by;
    }
    const double flat = 4 * kHalfSharp * kHalfSharp * std::max((right - left) * (bottom - top), 1);
    const auto scaled = [&](int i) { return float(sums[i] / (sums[0] + sums[2] + flat)); };
    equations_[tile] = {scaled(0),
                        scaled(1),
                        scaled(2),
                        scaled(3) / half,
                        scaled(4) / half,
                        0.5f * (left + right) / half - 1,
                        0.5f * (top + bottom - height) / half};
  }
}

void CameraFit::improve(Affine& motion, float tolerance, bool is_shift_only) {
  Affine step;
  const auto hear = [&](int tile) {
    const auto [xx, xy, yy, bx, by, x, y] = equations_[tile];
    const auto along = [&](float u, float v) {
      return std::array{xx * u + xy * v, xy * u + yy * v};
    };
    const float u = step.across(x, y), v = step.down(x, y), sharpness = xx + yy;
    const auto [step_x, step_y] = along(u, v);
    const auto [all_x, all_y] = along(u + motion.across(x, y), v + motion.down(x, y));
    // A tile with edges every way has half of its sharpness in each direction.
    const float pixels = half_width_ / (std::sqrt(xx * xx + 2 * xy * xy + yy * yy) + 1e-3f);
    const auto length = [&](float a, float b) { return std::sqrt(a * a + b * b) * pixels; };
    return witnesses_[tile] = {sharpness, length(all_x, all_y), length(bx - step_x, by - step_y)};
  };
  for (int round = 0; round < kReweighings; ++round) {
    double rows[6][7] = {};
    // From lenient to strict, so that the first guess need not be near.
    const float allowed = tolerance * (1 << (kReweighings - 1 - round));
    for (int tile = 0; tile < kFitTiles; ++tile) {
      const auto [xx, xy, yy, bx, by, x, y] = equations_[tile];
      const float doubt = hear(tile).stray / allowed, trust = 1 / (1 + doubt * doubt);
      const float votes = trust * trust * (is_rim(tile) ? kRimVotes : 1);
      const float place[] = {1, is_shift_only ? 0 : x, is_shift_only ? 0 : y};
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
          const double both = votes * place[i] * place[j];
          rows[i][j] += both * xx, rows[i][j + 3] += both * xy;
          rows[i + 3][j] += both * xy, rows[i + 3][j + 3] += both * yy;
        }
        rows[i][6] += votes * place[i] * bx, rows[i + 3][6] += votes * place[i] * by;
      }
    }
    for (int i = 0; i < 6; ++i) rows[i][i] += kDamping * (i % 3 ? 10 : 1);
    const auto [u, ux, uy, v, vx, vy] = solve(rows);
    step = {float(u), float(ux), float(uy), float(v), float(vx), float(vy)};
  }
  for (int tile = 0; tile < kFitTiles; ++tile) hear(tile);
  motion = {motion.u + step.u, motion.ux + step.ux, motion.uy + step.uy,
            motion.v + step.v, motion.vx + step.vx, motion.vy + step.vy};
}

}  // namespace posecue
