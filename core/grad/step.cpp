#include "grad/step.h"

#include <algorithm>

#include "runtime/aliases.h"

namespace lx::grad {

void refuse_changed(const char* operator_name, const Array& kept) {
  fail(Status::invalid_argument, "the gradient of ", operator_name, " needs an array of shape ",
       kept.shape(), " that has been changed in place since; change a copy instead");
}

void Step::note_tracked(const Array& x) { sources_.emplace(&x, checked_trace(x)); }

void Step::note_writes() const {
  for (const Array* x : std::span(written_).first(written_count_)) {
    for_each_alias(x->storage(), [&](const Storage& storage) {
      const uint64_t version = ++storage.version;
      if (!sources_.empty()) storage.tracked_version = version;
    });
  }
}

bool Step::records(std::span<Array> results) {
  note_writes();
  results_ = results;
  const auto has_gradient = [](const Array& x) { return is_float(x.dtype()); };
  if (sources_.empty() || std::ranges::none_of(results, has_gradient)) return false;
  node_ = TapeNode::make();
  for (const Array& x : results) node_->results.push_back({ArrayMeta(x), views_a_variable(x)});
  return true;
}

void Step::connect(const Array& x, TapeNode::Pullback pullback, int64_t closure_bytes) {
  const auto source = sources_.find(&x);
  if (source == sources_.end()) return;
  node_->inputs.push_back({source->second, std::move(pullback), HeapCharge(closure_bytes)});
}

void Step::lacks_rule() {
  node_->fault = to_text("y depends on ") + name_ + ", which has no gradient; detach its input";
  node_->fault_status = Status::unsupported;
  for (const auto& [x, trace] : sources_) node_->inputs.push_back({trace, nullptr});
}

void Step::finish() {
  for (int64_t place = 0; Array & x : results_) {
    x.trace = {is_float(x.dtype()) ? node_ : nullptr, place++, x.storage().version};
  }
}

bool Step::holds_result(const Array& x) const {
  return std::ranges::any_of(results_, [&](const Array& result) { return &result == &x; });
}

/// An input that the call wrote over is out of date from the start.
uint64_t Step::version_of(const Array& x, bool is_result) const {
  const auto shares = [&](const Array* out) {
    return out && (&out->storage() == &x.storage() || out->may_overlap(x));
  };
  return x.storage().version - (!is_result && std::ranges::any_of(written_, shares));
}

bool Step::views_a_variable(const Array& result) const {
  const auto is_viewed = [&](const auto& source) {
    const auto& [x, trace] = source;
    return &x->storage() == &result.storage() && trace.node->results[trace.result].is_variable;
  };
  return written_count_ == 0 && std::ranges::any_of(sources_, is_viewed);
}

}  // namespace lx::grad
