// Elementwise steps over arrays of one shape, in the form that any back end can run.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "array/array.h"
#include "math/map_op.h"

namespace lx {

struct Expression {
  struct Step {
    enum class Kind : uint8_t { load, convert, apply };

    Kind kind;
    DType dtype;
    MapOp op = {};
    /// The places of earlier steps, or for a load that of a leaf.
    std::array<int64_t, most_map_inputs> operands = {};

    /// The steps that it reads.
    std::span<const int64_t> inputs() const {
      return std::span(operands).first(kind == Kind::apply ? traits(op).arity : kind != Kind::load);
    }
    friend bool operator==(const Step&, const Step&) = default;
  };

  /// The last gives the result.
  std::vector<Step> steps;
  std::vector<Array> leaves;
  /// While it lives, writes to the leaves wait.
  std::shared_ptr<const void> hold;
};

}  // namespace lx
