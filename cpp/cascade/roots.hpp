// Scores every template's root at a list of places.
#pragma once

#include <span>

#include "cascade/templates.hpp"
#include "features/snippet.hpp"

namespace posecue {

// Filters of one size, laid out for the bank kernel.
class FilterBank {
 public:
  FilterBank(const std::vector<std::int8_t>& filters, int width, int height, int channels);

  int padded_count() const { return layout_.filters; }
  void score(const Kernels& kernels, const std::uint8_t* map, std::ptrdiff_t row_cells,
             const int (&cells)[kBankBatch], std::int32_t* scores) const;

 private:
  struct alignas(64) Tap {
    std::int8_t weights[kMaxLanes][4];
  };
  int channels_;
  BankView layout_;
  std::vector<Tap> taps_;
};

class Roots {
 public:
  Roots(const Kernels& kernels, const Templates& templates);

  // Calls visit(place, scores) for each place, with a score (bias included) for each template.
  // It is fastest where places of one level follow each other.
  template <class Visit>
  void score(Snippet& snippet, std::span<const Place> places, std::vector<std::int32_t>& scratch,
             Visit visit) const {
    while (!places.empty()) {
      const std::size_t most = std::min<std::size_t>(kBankBatch, places.size());
      std::size_t count = 1;
      while (count < most && places[count].level == places[0].level) ++count;
      const auto batch = places.first(count);
      places = places.subspan(count);
      const std::int32_t* scores = score_batch(snippet, batch, scratch);
      for (const Place& place : batch) {
        visit(place, std::span(scores, templates_.count()));
        scores += motion_.padded_count();
      }
    }
  }

 private:
  const std::int32_t* score_batch(Snippet& snippet, std::span<const Place> batch,
                                  std::vector<std::int32_t>& scratch) const;

  const Kernels& kernels_;
  const Templates& templates_;
  FilterBank shape_, motion_;
};

}  // namespace posecue
