// Compiled once for each instruction set, with POSECUE_TARGET and POSECUE_ARCH set by the build.
#include "kernels/filters.hpp"
#include "kernels/flow.hpp"
#include "kernels/hof.hpp"
#include "kernels/hog.hpp"
#include "kernels/layer.hpp"
#include "kernels/pixels.hpp"
#include "kernels/rows.hpp"
#include "kernels/tubes.hpp"

#define POSECUE_QUOTE(name) #name
#define POSECUE_NAME(name) POSECUE_QUOTE(name)

namespace posecue {

extern const Kernels POSECUE_TARGET;
const Kernels POSECUE_TARGET = {
    .target = POSECUE_NAME(POSECUE_TARGET),
    .bgr_to_grey = bgr_to_grey,
    .halve = halve,
    .block_differences = block_differences,
    .hog = hog,
    .hof = hof,
    .flow_cost = flow_cost,
    .flow_choose = flow_choose,
    .flow_step = flow_step,
    .median = median,
    .orientation_sums = orientation_sums,
    .add_window = add_window,
    .bank_scores = bank_scores,
    .part_scores = part_scores_of<1>,
    .layer_outputs = layer_outputs,
    .row_dot = row_dot,
    .row_add = row_add,
};

}  // namespace posecue
