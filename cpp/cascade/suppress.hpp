// Thins out overlapping candidates.
#pragma once

#include "cascade/templates.hpp"
#include "features/pyramid.hpp"

namespace posecue {

struct SuppressOptions {
  float overlap = 0.45f;  // intersection over union at which two roots are at one place
  int per_place = 3;      // templates of one action kept there, so that linking has a choice
  int most = 256;
};

// Leaves the best candidates, best first. A template is kept once at a place.
void suppress(std::vector<Candidate>& candidates, const Templates& templates,
              const std::vector<Level>& levels, const SuppressOptions& options);

}  // namespace posecue
