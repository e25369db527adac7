// One call of an operator, as gradients see it.
//
// A rule runs just after its operator, if an input is tracked. It computes nothing: for each input
// that has a gradient, it gives `wrt` a function for later. That function must capture by value,
// and arrays only through `keep`. Inputs that a rule leaves out are constants.
//
//   void rule(Step& step, const calls::Negative& call) {
//     step.wrt(call.x, [](const Array& g) { return negative(g, {}); });
//   }
#pragma once

#include <array>
#include <optional>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "grad/tape.h"
#include "ops/support/arguments.h"

namespace lx::grad {

/// Calls `visit` for each array in an argument or a result of any type.
template <class T, class Visitor>
void for_each_array(T& value, const Visitor& visit) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<Plain, Array>) {
    visit(value);
  } else if constexpr (std::same_as<Plain, Operand> || std::same_as<Plain, Positions>) {
    if (auto* x = std::get_if<Array>(&value)) visit(*x);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) for_each_array(*value, visit);
  } else {
    for (auto& x : value) visit(x);
  }
}

[[noreturn]] void refuse_changed(const char* operator_name, const Array& kept);

/// An argument or a result that a gradient needs. Reading it fails if it has been changed since.
template <class T>
class Kept {
 public:
  const T& operator*() const {
    for_each_array(value_, [&](const Array& x) {
      x.storage().before_use();
      if (x.storage().version != x.trace.version) refuse_changed(operator_name_, x);
    });
    return value_;
  }
  const T* operator->() const { return &**this; }

 private:
  friend class Step;
  Kept(const char* operator_name, T value)
      : operator_name_(operator_name), value_(std::move(value)) {}

  const char* operator_name_;
  T value_;
};

class Step {
 public:
  explicit Step(const char* operator_name) : name_(operator_name) {}

  // ---- For rules ----

  /// `pullback` takes the gradient of the first result, or a span with one for each. The gradients
  /// may be broadcast views, and it may not write to them. What it gives is converted to the
  /// input's dtype, and summed or broadcast to its shape. It is dropped unless the input is
  /// tracked.
  template <class Input, class Function>
  void wrt(const Input& input, const Function& pullback) {
    for_each_array(input, [&](const Array& x) {
      if constexpr (std::invocable<Function, const Array&>) {
        connect(
            x, [pullback](std::span<const Array> gradients) { return pullback(gradients[0]); },
            sizeof(Function));
      } else {
        connect(x, pullback, sizeof(Function));
      }
    });
  }

  /// Pass the call's own member, not a copy or a view of it.
  template <class T>
  Kept<T> keep(const T& value) const {
    Kept<T> kept(name_, value);
    bool is_result = false;
    for_each_array(value, [&](const Array& x) { is_result = is_result || holds_result(x); });
    for_each_array(kept.value_,
                   [&](Array& x) { x.trace = {nullptr, 0, version_of(x, is_result)}; });
    return kept;
  }

  // ---- For the generated entry points ----

  template <class T>
  void reads(const T& argument) {
    for_each_array(argument, [&](const Array& x) {
      if (is_tracked(x) && is_recording()) note_tracked(x);
    });
  }

  template <class T>
  void writes(const T& argument) {
    for_each_array(argument, [&](const Array& x) { written_.at(written_count_++) = &x; });
  }

  bool has_tracked_input() const { return !sources_.empty(); }

  template <class Operator>
  auto run(const Operator& call) {
    try {
      return call();
    } catch (const Error& error) {
      // Any other failure is a refusal, which has written nothing.
      const Status status = error.status();
      if (status == Status::cancelled || status == Status::device_error ||
          status == Status::out_of_memory)
        note_writes();
      throw;
    }
  }

  /// Whether the rule is to run.
  bool records(std::span<Array> results);
  /// What stands in for the rule of an operator that has none.
  void lacks_rule();
  /// Gives the results their traces.
  void finish();

 private:
  void note_tracked(const Array& x);
  void note_writes() const;
  void connect(const Array& x, TapeNode::Pullback pullback, int64_t closure_bytes);
  bool holds_result(const Array& x) const;
  uint64_t version_of(const Array& x, bool is_result) const;
  bool views_a_variable(const Array& result) const;

  const char* name_;
  std::unordered_map<const Array*, Trace> sources_;
  std::array<const Array*, 4> written_{};
  size_t written_count_ = 0;
  std::span<Array> results_;
  std::shared_ptr<TapeNode> node_;
};

}  // namespace lx::grad
