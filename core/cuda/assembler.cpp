// Steps are first lowered to instructions on numbered values. Each value then gets cells from its
// instruction to its last use. All leaves are fetched at the start, to have them in flight
// together.
#include "cuda/assembler.h"

#include <algorithm>
#include <vector>

namespace lx::cuda {
namespace {

/// A thread with this many quads of bytes in flight does its share to fill the bus.
constexpr int64_t most_quads = 8;

bool is_long(DType dtype) { return item_bytes(dtype) == 8; }

/// The dtype whose functions give the same results, once those are converted back.
DType word_dtype(DType dtype) {
  return !is_float(dtype) && item_bytes(dtype) < 4 ? DType::int32 : dtype;
}

DType bits_of_word(DType dtype) { return is_long(dtype) ? DType::uint64 : DType::uint32; }

/// Whether a conversion leaves a register as it is.
bool keeps_words(DType from, DType to) {
  if (is_float(from) || is_float(to)) return from == to;
  return item_bytes(to) >= 4 ? is_long(from) == is_long(to) : from == to || from == DType::boolean;
}

/// False if they do not fit.
template <class T, size_t room>
bool copy_list(const std::vector<T>& list, T (&places)[room]) {
  if (list.size() <= room) std::ranges::copy(list, places);
  return list.size() <= room;
}

class Assembler {
 public:
  Assembler(const Input& x, const Operand* out) {
    result_ = computed(x);
    evaluation_length_ = std::ssize(code_);
    if (!out) return;
    Value stored = converted(result_, out->dtype);
    if (out->stored_bytes < 4) stored = emit({Kind::pack}, stored.dtype, {stored});
    moved_.emplace_back(out, stored.number);
  }

  std::optional<Bytecode> finish(Match missing) {
    const int64_t slots = allocate();
    if (slots > thread_cells || constants_.size() > most_constants) return std::nullopt;
    quads_ = std::min(thread_cells / slots, most_quads);

    std::vector<Instruction> instructions;
    for (auto& [instruction, result, operands] : code_) {
      instruction.result = register_of(result);
      std::ranges::transform(operands, instruction.operands,
                             [&](int64_t operand) { return register_of(operand); });
      instructions.push_back(instruction);
    }
    std::vector<Bytecode::Transfer> transfers;
    std::vector<Bytecode::Axis> axes;
    for (const auto& [x, value] : moved_) {
      // These may wrap in a program that does not fit anyway.
      const auto place = [&](int64_t axis) { return static_cast<uint8_t>(axes.size() + axis); };
      transfers.push_back({x->data, x->first_line, register_of(value), place(0),
                           place(x->batch_rank), place(x->rank), narrow<uint8_t>(x->stored_bytes),
                           x->aligned});
      for (int64_t axis = 0; axis < x->rank; ++axis)
        axes.push_back({x->extents[axis], x->strides[axis]});
    }

    Bytecode code{};
    if (!copy_list(transfers, code.transfers) || !copy_list(instructions, code.instructions) ||
        !copy_list(constants_, code.constants) || !copy_list(axes, code.axes)) {
      return std::nullopt;
    }
    code.leaves = narrow<uint8_t>(leaves_);
    code.evaluation_length = narrow<uint8_t>(evaluation_length_);
    code.length = narrow<uint8_t>(std::ssize(code_));
    code.quads = narrow<uint8_t>(quads_);
    code.result = register_of(result_.number);
    code.missing = missing;
    return code;
  }

 private:
  using Kind = Instruction::Kind;

  struct Value {
    int64_t number;
    DType dtype;
  };

  struct Home {
    bool is_long;
    /// Its place among the constants, if it is one.
    std::optional<int64_t> constant = std::nullopt;
    int64_t last_use = INT64_MAX;
    /// A slot is a row for each quad.
    std::array<int64_t, 2> slots = {};
  };

  struct Pending {
    Instruction instruction;
    int64_t result;
    std::vector<int64_t> operands;
  };

  Value computed(const Input& x) {
    std::vector<Value> leaves;
    for (const Operand& leaf : x.leaves) {
      leaves.push_back(leaf.data ? new_value(leaf.dtype) : constant(leaf.constant, leaf.as));
      if (leaf.data) moved_.emplace_back(&leaf, leaves.back().number);
    }
    leaves_ = std::ssize(moved_);

    std::vector<Value> steps;
    for (const Expression::Step& step : x.steps) {
      std::vector<Value> inputs;
      for (const int64_t input : step.inputs()) inputs.push_back(steps[input]);
      if (step.kind == Expression::Step::Kind::load) {
        steps.push_back(unpacked(leaves[step.operands[0]]));
      } else if (step.kind == Expression::Step::Kind::convert) {
        steps.push_back(converted(inputs[0], step.dtype));
      } else {
        steps.push_back(applied(step.op, inputs));
      }
    }
    const Value seen = converted(steps.back(), x.as);
    if (x.blank) return emit({Kind::blank}, x.as, {steps.back(), seen, constant(x.stand_in, x.as)});
    if (!homes_[seen.number].constant) return seen;
    // A consumer may leave its own results in the register, so that must have cells.
    const DType words = bits_of_word(x.as);
    return {emit({Kind::convert}, words, {{seen.number, words}}).number, x.as};
  }

  Value new_value(DType dtype) {
    homes_.push_back({is_long(dtype)});
    return {std::ssize(homes_) - 1, dtype};
  }

  Value constant(uint64_t bits, DType dtype) {
    uint64_t cell = convert_bits(bits, dtype, word_dtype(dtype));
    if (!is_long(dtype)) cell |= cell << 32;
    const int64_t place = std::ranges::find(constants_, cell) - constants_.begin();
    if (place == std::ssize(constants_)) constants_.push_back(cell);
    const Value value = new_value(dtype);
    homes_.back().constant = place;
    return value;
  }

  Value unpacked(Value x) {
    if (homes_[x.number].constant || item_bytes(x.dtype) >= 4) return x;
    return emit({Kind::unpack}, x.dtype, {x});
  }

  Value converted(Value x, DType to) {
    if (keeps_words(x.dtype, to)) return {x.number, to};
    if (const std::optional<int64_t> place = homes_[x.number].constant)
      return constant(convert_bits(constants_[*place], x.dtype, to), to);
    if (is_half(x.dtype) && to != DType::float32)
      return converted(converted(x, DType::float32), to);
    return emit({Kind::convert}, to, {x});
  }

  Value applied(MapOp op, std::vector<Value> inputs) {
    const DType result = map_result(op, inputs.back().dtype);
    if (traits(op).has(map_traits::chooses))
      return {emit({Kind::apply, op}, bits_of_word(result), inputs).number, result};
    if (!traits(op).has(map_traits::unwidened)) {
      for (Value& x : inputs) x = converted(x, word_dtype(unhalved(x.dtype)));
    }
    const DType last = inputs.back().dtype;
    const int64_t number = emit({Kind::apply, op}, last, inputs).number;
    homes_[number].is_long = is_long(map_result(op, last));
    return converted({number, map_result(op, last)}, result);
  }

  struct Operation {
    Kind kind;
    MapOp op = {};
  };

  /// Gives a value of the dtype `last`.
  Value emit(Operation operation, DType last, const std::vector<Value>& operands) {
    const Value result = new_value(last);
    const auto first = static_cast<uint8_t>(word_dtype(operands[0].dtype));
    Pending pending{{operation.kind, operation.op, first, static_cast<uint8_t>(last), {}, {}},
                    result.number,
                    {}};
    for (const Value& operand : operands) {
      pending.operands.push_back(operand.number);
      homes_[operand.number].last_use = std::ssize(code_);
    }
    code_.push_back(pending);
    return result;
  }

  /// Returns how many slots it took. A result takes those of operands that end with it, such that
  /// its first elements never land on an operand's last.
  int64_t allocate() {
    int64_t taken = 0;
    std::vector<int64_t> free;
    const auto take = [&] {
      if (free.empty()) return taken++;
      const int64_t slot = free.back();
      free.pop_back();
      return slot;
    };
    const auto release = [&](int64_t place, bool are_long) {
      for (const int64_t operand : code_[place].operands) {
        Home& value = homes_[operand];
        if (value.constant || value.last_use != place || value.is_long != are_long) continue;
        if (are_long) free.push_back(value.slots[1]);
        free.push_back(value.slots[0]);
        value.last_use = -1;  // it may be an operand twice
      }
    };
    for (int64_t leaf = 0; leaf < leaves_; ++leaf) {
      Home& value = homes_[moved_[leaf].second];
      value.slots = {take(), value.is_long ? take() : 0};
    }
    for (int64_t place = 0; place < std::ssize(code_); ++place) {
      Home& result = homes_[code_[place].result];
      release(place, true);
      if (result.is_long) result.slots[0] = take();
      release(place, false);
      result.slots.at(result.is_long) = take();
    }
    return taken;
  }

  Register register_of(int64_t value) const {
    const Home& home = homes_[value];
    const auto offset = [&](int half) {
      return narrow<uint16_t>(home.constant ? constants_start + *home.constant * packet_bytes
                                            : home.slots.at(half) * quads_ * row_bytes);
    };
    return {offset(0), offset(1)};
  }

  std::vector<Pending> code_;
  std::vector<Home> homes_;
  std::vector<uint64_t> constants_;
  /// Arrays, and their values: the first `leaves_` are fetched, and one more may be stored.
  std::vector<std::pair<const Operand*, int64_t>> moved_;
  int64_t leaves_ = 0;
  Value result_{};
  int64_t evaluation_length_ = 0;
  int64_t quads_ = 0;
};

}  // namespace

std::optional<Bytecode> assemble(const Input& x, const Operand* out) {
  return Assembler(x, out).finish(x.blank.value_or(Match::nothing()));
}

Bytecode assemble_for_consumer(const Input& x, const Operand* out, int quads) {
  const std::optional<Bytecode> code = assemble(x, out);
  if (code && code->quads >= quads && !needs_bulky_functions(x)) return *code;
  if (!x.is_deferred()) fail(Status::internal_error, "a load is too long a program");
  return assemble_for_consumer(x.stored(), out, quads);
}

bool needs_bulky_functions(const Input& x) {
  return std::ranges::any_of(x.steps, [](const Expression::Step& step) {
    return step.kind == Expression::Step::Kind::apply && traits(step.op).has(map_traits::bulky);
  });
}

}  // namespace lx::cuda
