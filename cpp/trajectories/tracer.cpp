#include "trajectories/tracer.hpp"

#include <stdexcept>

namespace posecue {
namespace {

// The R2 sequence, whose points spread evenly however many are taken.
constexpr Point kGridStep{0.75487767f, 0.56984029f};
// A longer step, as a share of the picture's short side, is a cut or a mistake of the flow.
constexpr float kLongestStep = 0.15f;
constexpr float kLost = -1;

void require(bool holds, const char* problem) {
  if (!holds) throw std::invalid_argument(problem);
}

const TracerOptions& checked(const TracerOptions& options, int width, int height) {
  require(std::min(width, height) >= 32 && std::max(width, height) <= 4096 &&
              width % kCellPixels == 0 && height % kCellPixels == 0,
          "each side must be 32 to 4096 pixels, and a multiple of 4");
  require(options.steps >= 1 && options.steps <= 64 && options.scales >= 1 && options.scales <= 8 &&
              options.spacing >= 1 && options.most_tubes >= 0 && options.most_scene_points >= 0,
          "a setting is out of range");
  return options;
}

}  // namespace

Tracer::Tracer(const Kernels& kernels, int width, int height, const TracerOptions& options)
    : kernels_(kernels),
      width_(width),
      height_(height),
      options_(checked(options, width, height)),
      stepper_(kernels, width, height),
      ring_(options.steps, Step(width, height)),
      covered_((width / kCoverPixels + 1) * (height / kCoverPixels + 1)) {}

bool Tracer::push(Pixels frame, bool is_bgr) {
  require(held_ < options_.steps, "trace the oldest step first");
  const bool has_stepped = stepper_.push(frame, is_bgr, step(held_));
  held_ += has_stepped;
  return has_stepped;
}

Step& Tracer::newest() {
  require(held_ > 0, "no step is held");
  return step(held_ - 1);
}

void Tracer::trace() {
  require(held_ > 0, "no step is held");
  traced_.clear();
  for (int age = 0; age < held_; ++age) traced_.push_back(&step(age));
  oldest_ = (oldest_ + 1) % options_.steps;
  --held_;
  seed();
  follow();
  std::erase_if(trajectories_, [](const Trajectory& own) { return own.displacement == kLost; });
  std::fill(covered_.begin(), covered_.end(), false);
  for (Trajectory& trajectory : trajectories_) {
    trajectory.displacement *= float(options_.steps) / traced_.size();
    trajectory.is_foreground = trajectory.displacement > options_.alpha;
    if (trajectory.is_foreground) covered_[square_of(trajectory)] = true;
  }
}

void Tracer::seed() {
  trajectories_.clear();
  paths_.clear();
  grid_shift_ = grid_shift_ + kGridStep;
  grid_shift_ = grid_shift_ - Point{std::floor(grid_shift_.x), std::floor(grid_shift_.y)};
  for (int scale = 0; scale < options_.scales; ++scale) {
    const float spacing = options_.spacing * size_of_scale(scale);
    for (float y = grid_shift_.y * spacing; y < height_; y += spacing) {
      for (float x = grid_shift_.x * spacing; x < width_; x += spacing) {
        if (!traced_[0]->is_textured({x, y}, octave_of_scale(scale))) continue;
        trajectories_.push_back({int(trajectories_.size()), scale, 0, false});
        paths_.push_back({x, y});
      }
    }
  }
  // Spreads the starts out, so that each has room for its path.
  const std::size_t length = traced_.size() + 1;
  paths_.resize(trajectories_.size() * length);
  for (std::size_t i = trajectories_.size(); i-- > 0;) paths_[i * length] = paths_[i];
}

void Tracer::follow() {
  const std::size_t length = traced_.size() + 1;
  const float longest = kLongestStep * std::min(width_, height_);
  // Step by step, so that one flow field is in the cache and no point waits for its last move.
  for (std::size_t age = 0; age < traced_.size(); ++age) {
    const Step& step = *traced_[age];
    for (Trajectory& trajectory : trajectories_) {
      if (trajectory.displacement == kLost) continue;
      Point* place = &paths_[trajectory.index * length + age];
      const Point own = step.own_motion(*place, octave_of_scale(trajectory.scale));
      const Point next = place[1] = step.carried(*place + own);
      const bool is_kept = next.x >= 0 && next.x < width_ && next.y >= 0 && next.y < height_ &&
                           own.squared() < longest * longest;
      trajectory.displacement =
          is_kept ? trajectory.displacement + step.unexplained(*place, next, own) : kLost;
    }
  }
}

int Tracer::square_of(const Trajectory& trajectory) const {
  const Point start = path(trajectory)[0];
  return int(start.y) / kCoverPixels * (width_ / kCoverPixels + 1) + int(start.x) / kCoverPixels;
}

void Tracer::describe_tube(const Trajectory& trajectory, std::uint8_t* bytes) const {
  posecue::describe_tube(kernels_, traced_, path(trajectory).data(), trajectory.scale, bytes);
}

void Tracer::describe_scene(const Trajectory& trajectory, std::uint8_t* bytes) const {
  posecue::describe_scene(kernels_, *traced_[0], path(trajectory)[0], trajectory.scale, bytes);
}

}  // namespace posecue
