// Chooses the kernels for this processor.
#pragma once

#include <string>
#include <vector>

#include "simd/kernels.hpp"

namespace posecue {

// The targets that this machine runs, best first.
std::vector<std::string> supported_targets();

// The named target's kernels. With no name: those that POSECUE_SIMD names, or else the best.
// Throws std::invalid_argument for a target that this machine does not run.
const Kernels& kernels_for(std::string target = "");

}  // namespace posecue
