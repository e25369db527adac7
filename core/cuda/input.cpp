#include "cuda/input.h"

namespace lx::cuda {

Expression expression_for(const Gpu& gpu, const Array& x) {
  if (x.is_deferred()) return gpu.host().expression_of(x);
  return {{{Expression::Step::Kind::load, x.dtype()}}, {x}, nullptr};
}

Input::Input(const Operand& x)
    : steps{{Expression::Step::Kind::load, x.data ? x.dtype : x.as}}, leaves{x}, as(x.as) {}

Input::Input(const Expression& x, const Dims& batch_axes, const Dims& line_axes, DType seen_as)
    : steps(x.steps), as(seen_as), hold_(x.hold) {
  for (const Array& leaf : x.leaves) leaves.emplace_back(leaf, batch_axes, line_axes, leaf.dtype());
}

Input::Input(const Gpu& gpu, const Array& x, const Dims& batch_axes, const Dims& line_axes,
             DType seen_as)
    : Input(expression_for(gpu, x), batch_axes, line_axes, seen_as) {
  origin_ = std::make_shared<Origin>(Origin{x, batch_axes, line_axes});
}

Input Input::blanking(Missing missing, double value) const {
  Input blanked = *this;
  if (missing) blanked.blank = Match::equal_to(missing, steps.back().dtype);
  blanked.stand_in = convert_bits(to_bits(value), DType::float64, as);
  return blanked;
}

Input Input::from_line(int64_t line) const {
  Input rest = *this;
  rest.first_line_ += line;
  for (Operand& leaf : rest.leaves) leaf.first_line += line;
  return rest;
}

const Operand* Input::plain() const {
  const bool is_as_stored = !is_deferred() && !blank && leaves[0].dtype == as;
  return is_as_stored && leaves[0].is_plain_matrix() ? leaves.data() : nullptr;
}

Operand Input::operand() const {
  const auto& [array, batch_axes, line_axes] = *origin_;
  return Operand(array, batch_axes, line_axes, as).from_line(first_line_);
}

Input Input::stored() const {
  Input in_memory(operand());
  in_memory.blank = blank;
  in_memory.stand_in = stand_in;
  return in_memory;
}

}  // namespace lx::cuda
