#include "cascade/templates.hpp"

#include <stdexcept>
#include <string>

#include "features/pyramid.hpp"

namespace posecue {
namespace {

void require(bool holds, const std::string& name) {
  if (!holds) throw std::invalid_argument("the templates' " + name + " is out of range");
}

void require_between(int value, int least, int most, const char* name) {
  require(value >= least && value <= most, name);
}

template <class T>
void require_array(const std::vector<T>& values, std::size_t size, int bound, const char* name) {
  require(values.size() == size, std::string(name) + " size");
  require(std::ranges::all_of(values, [&](int value) { return value >= -bound && value <= bound; }),
          name);
}

}  // namespace

void Templates::validate() const {
  require_between(root_width, 1, kPaddingCells, "root width");
  require_between(root_height, 1, kPaddingCells, "root height");
  require_between(origin_x, 0, root_width - 1, "origin");
  require_between(origin_y, 0, root_height - 1, "origin");
  require_between(shapes, 1, 1 << 14, "number of shapes");
  require_between(motions, 1, kMaxMotions, "number of motions");
  require_between(parts, 0, kMaxParts, "number of parts");
  require_between(rotations, 1, 9, "number of rotations");
  require_between(reach, 0, kMaxReach, "reach");
  require(least_moving >= 0 && least_moving <= 1, "least moving share");

  const std::size_t s = shapes, t = count(), root_cells = root_width * root_height;
  const std::size_t part_cells = parts * rotations * kPartCells * kPartCells;
  require_array(root_shape, s * root_cells * kShapeChannels, 127, "root shape");
  require_array(root_motion, t * root_cells * kMotionChannels, 127, "root motion");
  require_array(part_shape, s * part_cells * kShapeChannels, 127, "part shape");
  require_array(part_motion, t * part_cells * kMotionChannels, 127, "part motion");
  require_array(parents, s * parts, kMaxParts, "parent");
  for (std::size_t slot = 0; slot < parents.size(); ++slot) {
    require_between(parents[slot], -1, int(slot % parts) - 1, "parent");
  }
  require_array(anchors, s * parts * 2, 256, "anchor");
  require_array(deformation, s * parts * 4, kLargestDeformation, "deformation");
  require_array(bias, t, kLargestScore, "bias");
  require_array(action, s, 1 << 14, "action");
  require_array(score_floors, t * (parts + 1), 4 * kLargestScore, "score floor");
  require_array(deformation_floors, t * parts, 4 * kLargestScore, "deformation floor");
}

}  // namespace posecue
