#include "trajectories/tables.hpp"

#include <iterator>

namespace posecue {
namespace {

constexpr int kMatchSpacing = 16, kMostFirstSteps = 128;

// At most `most` of the wanted ones, evenly spread.
template <class Wanted>
std::vector<Trajectory> some(const Tracer& tracer, std::size_t most, Wanted is_wanted) {
  std::vector<Trajectory> chosen;
  std::ranges::copy_if(tracer.trajectories(), std::back_inserter(chosen), is_wanted);
  if (chosen.size() <= most) return chosen;
  for (std::size_t i = 0; i < most; ++i) {
    chosen[i] = chosen[(2 * i + 1) * chosen.size() / (2 * most)];
  }
  chosen.resize(most);
  return chosen;
}

}  // namespace

Table<float> matches_of(const Step& step) {
  Table<float> matches{6};
  for (float y = kMatchSpacing / 2; y < 2 * step.centre.y; y += kMatchSpacing) {
    for (float x = kMatchSpacing / 2; x < 2 * step.centre.x; x += kMatchSpacing) {
      if (!step.is_textured({x, y}, 0)) continue;
      const Point own = step.own_motion({x, y}, 1), to = step.carried(Point{x, y} + own);
      matches.add({x, y, to.x, to.y, own.x, own.y});
    }
  }
  return matches;
}

TraceSample sample_of(const Tracer& tracer) {
  TraceSample sample;
  const auto any = [](const Trajectory&) { return true; };
  for (const Trajectory& own :
       some(tracer, tracer.options().most_tubes, &Trajectory::is_foreground)) {
    const auto path = tracer.path(own);
    const auto [x, y] = path[path.size() / 2];
    sample.tube_places.add({x, y, float(own.scale), own.displacement});
    tracer.describe_tube(own, sample.tubes.add_blank());
  }
  for (const Trajectory& own : some(tracer, tracer.options().most_scene_points, any)) {
    const auto [x, y] = tracer.path(own)[0];
    sample.scene_places.add({x, y, float(own.scale), float(tracer.is_covered(own))});
    tracer.describe_scene(own, sample.sifts.add_blank());
  }
  for (const Trajectory& own : some(tracer, kMostFirstSteps, any)) {
    const auto path = tracer.path(own);
    sample.first_steps.add({path[0].x, path[0].y, path[1].x, path[1].y, float(own.is_foreground)});
  }
  return sample;
}

Table<float> paths_of(const Tracer& tracer, bool of_foreground) {
  Table<float> paths{2};
  for (const Trajectory& own : tracer.trajectories()) {
    if (own.is_foreground != of_foreground) continue;
    paths.columns = 2 * int(tracer.path(own).size());
    for (const auto [x, y] : tracer.path(own)) paths.add({x, y});
  }
  return paths;
}

}  // namespace posecue
