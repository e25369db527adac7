#include "grad/tape.h"

#include <utility>

namespace lx {

std::shared_ptr<TapeNode> TapeNode::make() { return {new TapeNode, destroy}; }

/// A node lets go of its sources, so recursion would be as deep as the chain is long.
void TapeNode::destroy(TapeNode* node) {
  thread_local TapeNode* waiting = nullptr;
  thread_local bool busy = false;
  node->next_to_destroy_ = std::exchange(waiting, node);
  if (std::exchange(busy, true)) return;
  while (waiting) delete std::exchange(waiting, waiting->next_to_destroy_);
  busy = false;
}

namespace grad {
namespace {

thread_local bool recording = true;

}  // namespace

bool is_recording() { return recording; }
void set_recording(bool on) { recording = on; }

Trace checked_trace(const Array& x) {
  const bool overwritten = is_overwritten(x);
  if (!overwritten && (x.storage().version == x.trace.version ||
                       x.trace.node->results[x.trace.result].is_variable)) {
    return x.trace;
  }
  const auto node = TapeNode::make();
  node->results.push_back({ArrayMeta(x)});
  node->fault = "y depends on an array of shape " + to_text(x.shape());
  if (overwritten) {
    node->fault +=
        " that tracked values were written into; use an operator's result instead, or write"
        " without recording";
  } else {
    node->fault += " that was changed in place after it was computed; change a copy instead";
    node->inputs.push_back({x.trace, nullptr});
  }
  return {node};
}

}  // namespace grad
}  // namespace lx
