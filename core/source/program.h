// The steps that compute a view of a deferred result, from arrays of that view's shape.
//
// Slices, transposes, flips and broadcasts go down to the leaves, and so does a reshape where their
// strides allow. What is used twice is computed once.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "math/expression.h"
#include "source/graph.h"

namespace lx {

/// While a program lives, writes to its leaves wait.
class Program {
 public:
  using Step = Expression::Step;

  /// If x is in memory or in chunks, or cannot go down to the leaves, it is the one leaf, and its
  /// load the one step.
  explicit Program(const Array& x);

  /// The last gives the result.
  const std::vector<Step>& steps() const { return steps_; }
  /// One is itself deferred if it is a stored array, or if the view cannot go down through it.
  const std::deque<Array>& leaves() const { return leaves_; }
  /// The results that the steps compute, once for each view of one, and each after its operands.
  const DeferredList& parts() const { return parts_; }
  Cost cost() const;

  /// Fails if a leaf's file has changed, and has the call look again at its end.
  void watch_inputs() const;

 private:
  class Compiler;

  std::vector<Step> steps_;
  std::deque<Array> leaves_;
  DeferredList parts_;
  /// Of the leaves that are deferred.
  Cost nested_;
  std::vector<std::shared_ptr<const FileVersion>> versions_;
  HoldGuard reading_;
};

/// The program of x, for a back end that knows nothing of deferred results.
Expression expression_of(const Array& x);

}  // namespace lx
