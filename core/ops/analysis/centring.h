// Where columns lie and how large they are, so that their products lose no digits.
#pragma once

#include <optional>
#include <utility>

#include "ops/analysis/running_sum.h"

namespace lx::ops {

/// Some rows of some columns.
struct Observations {
  Array values;
  /// None if nothing is missing.
  std::optional<Array> present;
};

/// Moves each column near to zero, and keeps its squares within range.
struct Centring {
  Array centres;
  /// Powers of two, if any is needed.
  std::optional<Array> scales;
  DType terms;

  /// 0 where an element is missing.
  Array operator()(const Observations& rows) const;
};

/// Finds the centring of `width` columns that have the height and dtype of x, from all their rows.
class ColumnSurvey {
 public:
  ColumnSurvey(const Array& x, int64_t width, DType terms);

  void add(const Observations& rows);
  Centring finish() const;

 private:
  std::optional<Array> scales() const;

  double height_;
  DType terms_;
  std::pair<Scalar, Scalar> ends_;
  Array lowest_;
  Array highest_;
  RunningSum means_;
  RunningSum sizes_;
  RunningSum presence_;
};

}  // namespace lx::ops
