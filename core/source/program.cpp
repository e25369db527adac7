#include "source/program.h"

#include <algorithm>

#include "math/box.h"
#include "math/layout.h"

namespace lx {
namespace {

/// The elements of an operand that a view of its row-major result comes from. Strides can say that,
/// unless stepping along the view carries from one axis of the operand into another.
std::optional<Array> pushed_down(const Array& view, const Array& operand) {
  const Layout layout(operand, Dims::counting(0, operand.rank()));
  const int64_t first = view.place() / view.item_bytes();
  const int64_t start = layout.offset(first);
  const Dims origin = unraveled(first, layout.extents());
  Dims lowest = origin;
  Dims highest = origin;
  Dims strides = Dims::filled(view.rank(), 0);
  for (int64_t axis = 0; axis < view.rank(); ++axis) {
    if (view.shape()[axis] == 1) continue;
    const int64_t next = first + view.strides()[axis];
    const Dims neighbour = unraveled(next, layout.extents());
    for (int64_t own = 0; own < origin.size(); ++own) {
      const int128 travel = int128{neighbour[own] - origin[own]} * (view.shape()[axis] - 1);
      int64_t& end = (travel < 0 ? lowest : highest)[own];
      if (end + travel < 0 || end + travel >= layout.extents()[own]) return std::nullopt;
      end += static_cast<int64_t>(travel);
    }
    strides[axis] = (layout.offset(next) - start) / operand.item_bytes();
  }
  return operand.view(start / operand.item_bytes(), view.shape(), strides);
}

/// For views of one shape.
bool are_the_same_view(const Array& a, const Array& b) {
  return &a.storage() == &b.storage() && a.dtype() == b.dtype() && a.lines_up_with(b);
}

/// In times the bytes of an element: a step in the cache is several times as quick as memory.
double slowness(const Program::Step& step) {
  using enum MapOp;
  if (step.kind != Program::Step::Kind::apply) return 0.25;
  if (traits(step.op).has(map_traits::costly)) return 8;
  const MapOp op = step.op;
  return op == divide || op == sqrt || op == floor_divide || op == remainder ? 1 : 0.25;
}

}  // namespace

/// It runs under the lock. Arrays are large, so they stay off the stack of its recursion.
class Program::Compiler {
 public:
  explicit Compiler(Program& program) : program_(program) {}

  /// The step that gives x.
  int64_t step_for(const Array& x) {
    if (const int64_t* step = known_step(x)) return *step;
    const size_t first_view = views_.size();
    if (!x.is_deferred() || is_in_chunks(x) || !push_down(x)) return remembered(x, load(x));
    Deferred& result = Deferred::of(x);
    std::array<int64_t, most_map_inputs> inputs = {};
    for (size_t i = 0; i < result.operands.size(); ++i)
      inputs[i] = converted(step_for(views_[first_view + i]), result.operands[i].as);
    return remembered(x, last_step_of(result, inputs));
  }

 private:
  const int64_t* known_step(const Array& x) const {
    for (const auto& [view, step] : known_) {
      if (are_the_same_view(*view, x)) return &step;
    }
    return nullptr;
  }

  int64_t remembered(const Array& x, int64_t step) { return known_.emplace_back(&x, step).second; }

  int64_t last_step_of(Deferred& result, const std::array<int64_t, most_map_inputs>& inputs) {
    for (const Deferred::Operand& operand : result.operands) {
      if (operand.version) program_.versions_.push_back(operand.version);
    }
    program_.parts_.push_back(result.weak_from_this());
    if (result.op) return added({Step::Kind::apply, result.dtype, *result.op, inputs});
    const bool is_plain_copy = result.operands[0].array.dtype() == result.dtype;
    return is_plain_copy ? added({Step::Kind::convert, result.dtype, {}, inputs}) : inputs[0];
  }

  /// Adds a view of each of x's operands, if all of them allow it.
  [[gnu::noinline]] bool push_down(const Array& x) {
    for (const Deferred::Operand& operand : Deferred::of(x).operands) {
      std::optional<Array> view = pushed_down(x, operand.array);
      if (!view) return false;
      views_.push_back(std::move(*view));
    }
    return true;
  }

  int64_t load(const Array& x) {
    program_.leaves_.push_back(x);
    if (x.is_deferred() && !is_in_chunks(x)) {
      constexpr int64_t length_of_a_reader = 16;
      const Cost& own = Deferred::of(x).cost;
      program_.nested_.computing += own.computing;
      program_.nested_.spared += own.spared;
      program_.nested_.length += own.length + length_of_a_reader;
    }
    return added({Step::Kind::load, x.dtype(), {}, {std::ssize(program_.leaves_) - 1}});
  }

  int64_t converted(int64_t step, DType dtype) {
    if (program_.steps_[step].dtype == dtype) return step;
    return added({Step::Kind::convert, dtype, {}, {step}});
  }

  int64_t added(const Step& step) {
    std::vector<Step>& steps = program_.steps_;
    const int64_t place = std::ranges::find(steps, step) - steps.begin();
    if (place == std::ssize(steps)) steps.push_back(step);
    return place;
  }

  Program& program_;
  std::deque<Array> views_;
  std::vector<std::pair<const Array*, int64_t>> known_;
};

Program::Program(const Array& x) {
  Compiler compiler(*this);
  const Shared<Graph> graph;
  compiler.step_for(x);
  Graph::Hold hold{Graph::Hold::Kind::reading, {}};
  for (const Array& leaf : leaves_) hold.storages.push_back(&leaf.storage());
  reading_.take(graph, std::move(hold));
}

Cost Program::cost() const {
  constexpr int64_t length_of_a_stream = 3;
  Cost total = nested_;
  for (const Step& step : steps_) {
    const auto item = static_cast<double>(item_bytes(step.dtype));
    if (step.kind == Step::Kind::load) {
      const Array& leaf = leaves_[step.operands[0]];
      const int64_t distinct = unrepeated(leaf).size();
      total.computing += item * static_cast<double>(distinct) / static_cast<double>(leaf.size());
      total.length += distinct > 1 ? length_of_a_stream : 0;
    } else {
      const auto input = static_cast<double>(item_bytes(steps_[step.operands[0]].dtype));
      total.computing += slowness(step) * std::max(item, input);
      total.spared += &step == &steps_.back() ? item : 2 * item;
      ++total.length;
    }
  }
  total.length = std::max(total.length, std::ssize(parts_));
  return total;
}

void Program::watch_inputs() const {
  for (const Array& leaf : leaves_) leaf.storage().before_use();
  for (const std::shared_ptr<const FileVersion>& version : versions_) {
    version->check();
    Call::current().watch_input(version.get(), [version] { version->check(); });
  }
}

Expression expression_of(const Array& x) {
  const auto program = std::make_shared<const Program>(x);
  return {program->steps(), {program->leaves().begin(), program->leaves().end()}, program};
}

}  // namespace lx
