// The hot loops, as a table of functions. kernels/ defines them once; the build compiles a table
// for each instruction set. Arguments are plain data, so no code is shared between those builds.
// Every kernel gives the same bits on every target.
#pragma once

#include <cstddef>
#include <cstdint>

namespace posecue {

inline constexpr int kMaxLanes = 16;  // 32-bit lanes in the widest vector
inline constexpr int kCellPixels = 4;
inline constexpr int kShapeChannels = 32;
inline constexpr int kMotionChannels = 16;
inline constexpr int kTileCells = 13;  // with a margin for normalising, one vector of kMaxLanes
inline constexpr int kPartCells = 4;
inline constexpr int kMaxMotions = 4;  // motion templates on one shape
inline constexpr int kBankBatch = 8;   // places that a filter bank scores at once
inline constexpr int kOrientations = 8;
inline constexpr int kTubeChannels = 4 * kOrientations;  // HOG, HOF, and MBH of x and of y
inline constexpr int kMostWindowCells = 4;

// A window on pixels. The stride counts elements.
template <class T>
struct View {
  T* data;
  int width, height;
  std::ptrdiff_t stride;
};
using Pixels = View<const std::uint8_t>;

// A rectangle of feature cells, and where it lies on the picture that it is taken from.
struct Tile {
  int x, y, width, height;  // in cells; at most kTileCells a side
  float cell_size;          // in pixels (or blocks) of that picture
  std::uint8_t* cells;      // the top left cell
  std::ptrdiff_t row_bytes;
};

// Two pictures, and the layout that all float planes over their 2x2 blocks share.
struct FlowGrid {
  Pixels before, after;
  int width, height;
  std::ptrdiff_t stride;
};
struct FlowPlanes {
  float *u, *v;
};
struct NormalEquations {
  float *xx, *xy, *yy, *x, *y;
  int widenings = 0;       // each adds a block to every side of the window
  float* spare = nullptr;  // needed for those
};

// Filters side by side across the vector lanes, as [filters / kMaxLanes][taps][kMaxLanes][4].
// A tap is four neighbouring channels of one cell.
struct BankView {
  const std::int8_t* weights;
  int filters;  // a multiple of kMaxLanes
  int rows, taps_per_row;
};

// One part's shape filter, and the motion filters that share its response.
struct PartFilters {
  const std::int8_t* shape;
  const std::int8_t* motions[kMaxMotions];
  int motion_count;
};
struct CellMaps {
  const std::uint8_t *shape, *motion;
  std::ptrdiff_t row_cells;
};

// A layer of the judge. Its weights are [rows][inputs_per_row][outputs].
struct LayerView {
  const float *weights, *bias;
  int rows, inputs_per_row;
  int outputs;  // a multiple of kMaxLanes
  float least;  // of an output
};

// Stored bytes that stand for the features bytes[i] * scale[i] - centre[i].
struct ScaledRow {
  const std::uint8_t* bytes;
  const float *scale, *centre;
  int size;
};

// The vectors (right - left, below - above), in planes of one stride.
struct Differences {
  const float *right, *left, *below, *above;
  std::ptrdiff_t stride;
  int per_cell;  // vectors along a cell's side
};
// A square of cells on an integral image, in the image's points.
struct Window {
  float left, top, cell_size;
  int cells;  // along a side; at most kMostWindowCells
};

struct Kernels {
  const char* target;

  void (*bgr_to_grey)(Pixels bgr, View<std::uint8_t> grey);
  void (*halve)(Pixels source, View<std::uint8_t> half);
  void (*block_differences)(Pixels a, Pixels b, View<std::uint16_t> sums);

  void (*hog)(Pixels picture, const Tile& tile);
  // `sums` is an integral image with kMotionChannels floats a point.
  void (*hof)(View<const float> sums, const float* half_points, const Tile& tile);

  void (*flow_cost)(const FlowGrid& grid, FlowPlanes flow, float* cost);
  void (*flow_choose)(const FlowGrid& grid, FlowPlanes flow, const float* cost, FlowPlanes rival,
                      const float* rival_cost);
  void (*flow_step)(const FlowGrid& grid, FlowPlanes flow, NormalEquations scratch);

  // The median of each 3x3, times `factor`. The source needs a border.
  void (*median)(View<const float> source, float factor, View<float> result);
  // An integral image of four fields' orientations, with kTubeChannels floats a point. Its first
  // row and column are left as they are, and must be zero.
  void (*orientation_sums)(const Differences* fields, View<float> sums);
  // Adds each cell's channels to `totals`, which is [cells][cells][kTubeChannels].
  void (*add_window)(View<const float> sums, const Window& window, float* totals);

  // Scores kBankBatch windows; `scores` is [kBankBatch][filters].
  void (*bank_scores)(const BankView& bank, const std::uint8_t* const* windows,
                      std::ptrdiff_t row_bytes, std::int32_t* scores);
  // Scores a part with its corner at each of `cells`; `scores` is [count][motion_count].
  void (*part_scores)(const PartFilters& filters, const CellMaps& maps, const int* cells, int count,
                      std::int32_t* scores);

  // Applies a layer to kBankBatch windows; `outputs` is [kBankBatch][layer.outputs].
  void (*layer_outputs)(const LayerView& layer, const float* const* windows,
                        std::ptrdiff_t row_stride, float* outputs);

  float (*row_dot)(const ScaledRow& row, const float* weights);
  void (*row_add)(const ScaledRow& row, float amount, float* weights);
};

}  // namespace posecue
