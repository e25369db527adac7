// Stacks of matrices: the last two axes of an array are a matrix, and the others are its stack.
#pragma once

#include "array/array.h"
#include "math/box.h"
#include "runtime/function_ref.h"

namespace lx::ops {

/// The shape of an array that has been checked to hold matrices.
struct MatrixStack {
  Dims stack;
  int64_t rows;
  int64_t columns;

  static MatrixStack of(const Array& x, const char* name = "x");
  static MatrixStack of_squares(const Array& x, const char* name = "x");

  int64_t diagonal_length() const { return std::min(rows, columns); }
};

/// The dtype of a decomposition.
constexpr DType float_dtype(DType input) { return is_float(input) ? input : DType::float64; }

/// How many matrices of so many elements each make a slab.
int64_t matrices_per_slab(int64_t elements, Device device);

/// Visits boxes of a stack in row-major order, each a slab of whole matrices.
void for_each_slab_of_matrices(const Dims& stack, int64_t elements, Device device,
                               FunctionRef<void(const Box&)> visit);

/// The part of x for a box of its stack.
inline Array matrices_in(const Box& box, const Array& x) {
  return (box + Box::whole(x.shape().from(box.shape.size()))).of(x);
}

/// Vectors as matrices of one column, and numbers as matrices of one element.
Array as_columns(const Array& vectors);
Array as_matrices(const Array& numbers);

}  // namespace lx::ops
