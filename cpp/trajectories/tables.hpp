// What the clip classifier is given of a tracer, as rows of numbers. Places are in working pixels.
#pragma once

#include "trajectories/tracer.hpp"

namespace posecue {

template <class T>
struct Table {
  int columns;
  std::vector<T> values = {};

  void add(std::initializer_list<T> row) { values.insert(values.end(), row); }
  // Returns where to write the new row.
  T* add_blank() {
    values.resize(values.size() + columns);
    return &values[values.size() - columns];
  }
};

// On a sparse grid, where there is texture: x, y, the later x, y, and the point's own motion.
Table<float> matches_of(const Step& step);

// An even sample of the last trace, within the tracer's limits.
struct TraceSample {
  Table<float> tube_places{4};  // of foreground: middle x, y, scale, displacement
  Table<std::uint8_t> tubes{kTubeBytes};
  Table<float> scene_places{4};  // x, y, scale, whether foreground covers it
  Table<std::uint8_t> sifts{kSiftBytes};
  Table<float> first_steps{5};  // x, y, the later x, y, whether it is foreground
};
TraceSample sample_of(const Tracer& tracer);

// Of the last trace: x and y in each frame.
Table<float> paths_of(const Tracer& tracer, bool of_foreground);

}  // namespace posecue
