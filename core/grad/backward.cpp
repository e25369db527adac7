// The operators that start a tape, leave it, and walk it backward.
#include <unordered_map>

#include "grad/accumulator.h"
#include "grad/gradients.h"
#include "ops/operators.h"
#include "runtime/progress.h"

namespace lx::grad {
namespace {

class BackwardPass {
 public:
  BackwardPass(const Trace& root, const std::vector<Array>& inputs) {
    for (const Array& x : inputs) states_[x.trace.node.get()].is_wanted = true;
    order_from(*root.node);
  }

  void run(const Trace& root, Array cotangent) {
    receive(root, std::move(cotangent));
    for (auto node = sources_first_.rbegin(); node != sources_first_.rend(); ++node)
      pull_back(**node);
  }

  /// None if y does not depend on the input.
  std::optional<Array> gradient_of(const Trace& input) const {
    const auto& gradients = states_.at(input.node.get()).gradients;
    return gradients.empty()
               ? std::nullopt
               : gradients[input.result].total(input.node->results[input.result].meta.dtype);
  }

 private:
  struct State {
    bool is_seen = false;
    bool is_wanted = false;
    /// Whether something wanted may lie behind it.
    bool leads_on = false;
    std::vector<Accumulator> gradients;

    bool matters() const { return is_wanted || leads_on; }
  };

  /// Depth first, on a stack of our own, since a chain may be of any length.
  void order_from(const TapeNode& root) {
    std::vector<std::pair<const TapeNode*, size_t>> path{{&root, 0}};
    while (!path.empty()) {
      auto& [node, next] = path.back();
      if (next < node->inputs.size()) {
        const TapeNode* source = node->inputs[next++].source.node.get();
        if (!std::exchange(states_[source].is_seen, true)) path.emplace_back(source, 0);
        continue;
      }
      const auto matters = [&](const TapeNode::Input& input) { return this->matters(input); };
      if (node->inputs.empty() ? !node->fault.empty()
                               : std::ranges::any_of(node->inputs, matters)) {
        if (!node->fault.empty()) fail(node->fault_status, node->fault);
        states_[node].leads_on = true;
        sources_first_.push_back(node);
      }
      path.pop_back();
      checkpoint(1);
    }
  }

  bool matters(const TapeNode::Input& input) const {
    return states_.at(input.source.node.get()).matters();
  }

  void receive(const Trace& trace, Array g) {
    auto& gradients = states_[trace.node.get()].gradients;
    gradients.resize(trace.node->results.size());
    g = conformed(g, trace.node->results[trace.result].meta);
    gradients[trace.result].add(std::move(g));
  }

  void pull_back(const TapeNode& node) {
    State& state = states_.at(&node);
    std::vector<Array> gradients;
    for (size_t place = 0; const Accumulator& received : state.gradients) {
      const ArrayMeta& result = node.results[place++].meta;
      const std::optional<Array> g = received.total(result.dtype);
      gradients.push_back(g ? *g : constant(0, result));
    }
    if (!state.is_wanted) state.gradients.clear();
    for (const TapeNode::Input& input : node.inputs) {
      if (matters(input)) receive(input.source, input.pullback(gradients));
    }
  }

  std::unordered_map<const TapeNode*, State> states_;
  std::vector<const TapeNode*> sources_first_;
};

std::vector<Array> gradients_of(const Array& y, const std::vector<Array>& inputs,
                                const Array& cotangent) {
  const Trace root = checked_trace(y);
  BackwardPass pass(root, inputs);
  pass.run(root, cotangent);
  std::vector<Array> gradients;
  for (const Array& x : inputs) {
    const std::optional<Array> g = pass.gradient_of(x.trace);
    gradients.push_back(g ? *g : zeros_for(ArrayMeta(x)));
  }
  return gradients;
}

}  // namespace
}  // namespace lx::grad

namespace lx::ops {

Array detach(const Array& x) {
  Array view = x;
  view.trace = {nullptr, 0, x.storage().version};
  return view;
}

Array track(const Array& x) {
  if (x.trace.node && grad::checked_trace(x).node == x.trace.node) return x;
  const auto node = TapeNode::make();
  node->results.push_back({ArrayMeta(x), true});
  Array variable = detach(x);
  variable.trace.node = node;
  return variable;
}

std::vector<Array> grad(const Array& y, const std::vector<Array>& inputs,
                        const std::optional<Array>& cotangent) {
  if (!grad::is_tracked(y)) {
    fail(Status::invalid_argument,
         "y is not tracked; compute it from what track gives, while recording");
  }
  for (size_t place = 0; place < inputs.size(); ++place) {
    if (!inputs[place].trace.node) {
      fail(Status::invalid_argument, "array ", place,
           " of inputs is not tracked; pass what track gives");
    }
  }
  std::vector<Array> gradients = grad::gradients_of(
      y, inputs,
      cotangent ? broadcast(*cotangent, y.shape(), "cotangent") : grad::constant(1, ArrayMeta(y)));
  for (Array& g : gradients) {
    // A write to one gradient must not show in another, or in the cotangent.
    if (!g.is_sole_owner()) g = broadcast_to(astype(unrepeated(g), g.dtype(), {}), g.shape());
    g = detach(g);
  }
  return gradients;
}

}  // namespace lx::ops
