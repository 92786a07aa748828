// Incremental pyramidal Lucas-Kanade flow: one vector for each 4x4 block of the later frame,
// saying how far it came. x runs right and y down.
#pragma once

#include "image/octaves.hpp"

namespace posecue {

struct FlowField {
  FlowField(int width, int height) : u(width, height), v(width, height) {}
  FlowPlanes planes() { return {u.row(0), v.row(0)}; }
  void clear() {
    u.clear();
    v.clear();
  }

  Plane<float> u, v;
};

struct FlowOptions {
  int finest_octave = 1;  // from octave 0, blocks are 2x2 instead
  int widenings = 0;      // see NormalEquations
  // No flow is the start unless it fits worse than another by this share and these grey levels.
  float rest_share = 0, rest_levels = 0;
};

class Flow {
 public:
  static constexpr int kFinestOctave = FlowOptions{}.finest_octave;

  Flow(const Kernels& kernels, const Octaves& layout, const FlowOptions& options = {});

  // Each block starts from whichever fits best of the coarser octave's flow, its own last flow
  // and no flow. The last flow is what follows a small, fast hand that coarse octaves blur away.
  void update(const Octaves& before, const Octaves& after);
  void clear();

  // In pixels of the finest octave.
  const FlowField& field() const { return stages_.front().flow; }

 private:
  struct Stage {
    Stage(int width, int height);
    FlowField flow, rival;
    std::vector<Plane<float>> scratch;
  };
  void choose(const FlowGrid& grid, Stage& stage, bool is_rival_rest);

  const Kernels& kernels_;
  FlowOptions options_;
  std::vector<Stage> stages_;
};

}  // namespace posecue
