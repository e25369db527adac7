// Exact ranks of lines that are too long to hold, after Floyd and Rivest. A random sample says
// between which two values a rank all but surely lies. The next pass counts what is below those,
// and keeps what is between them: all of it, which gives the answer, or else a finer sample. A
// bracket that misses costs passes, and never the answer.
#pragma once

#include <longaxis.hpp>

#include "moments.h"

namespace lx::cli {

/// Some elements of each line, in order. The rest of its row holds nothing smaller.
struct Sample {
  Array values;
  /// A column.
  Array sizes;
};

class RankSearch {
 public:
  /// How large the samples of lines of a length must be for it to end after 1 or 2 passes.
  static int64_t sample_size(int64_t length, int narrowings);

  /// `ranks` has a row for each line, with two that are equal or neighbours.
  RankSearch(Array ranks, Moments moments, const Sample& sample);

  bool is_done() const { return static_cast<bool>(all(is_found_)); }
  /// The elements at the ranks.
  const Array& found() const { return found_; }

  /// A pass gives every part of the lines, as rows. A missing integer must be the line's maximum.
  void add(const Array& part);
  void end_pass();

 private:
  /// How many elements are below each end of the bracket, and how many no higher than it.
  struct Tally {
    Array below_low;
    Array up_to_low;
    Array below_high;
    Array up_to_high;
  };

  /// Narrows the bracket, by a sample of the `population` elements from rank `first` on.
  void aim(const Sample& sample, const Array& first, const Array& population);
  void keep(Array values, const Array& counts);

  Array ranks_;
  Moments moments_;
  int64_t lines_;
  int64_t capacity_;
  Array found_;
  Array is_found_;

  Array low_;
  Array high_;
  /// The share of the elements between those that is kept.
  Array rate_;
  Tally tally_;
  Sample kept_;
};

}  // namespace lx::cli
