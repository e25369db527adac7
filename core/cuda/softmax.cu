// Two reads and one write. The first read finds each line's peak and its sum of exponentials. If a
// line is one piece, the same crew goes straight on to the second, which then hits the cache.
#include "cuda/backend.h"
#include "cuda/fold.cuh"
#include "exec/summaries.h"

namespace lx::cuda {
namespace {

using Rule = rules::SumOfExponentials;

template <class T>
struct Softmax {
  Plan plan;
  Operand x;
  Operand out;
  const Rule::State* states;  // through each piece, if there are several
  bool logarithm;

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<T>;
    const Seat seat(plan, item);
    const Line<T> source(x, seat.line);
    const Line<T> target(out, seat.line);
    const Rule::State line = plan.pieces == 1 ? fold_piece(seat, source, Rule{})
                                              : states[(seat.line + 1) * plan.pieces - 1];
    const auto peak = static_cast<T>(line.peak);
    const auto normalizer = static_cast<T>(Rule::normalizer(line, logarithm));
    seat.for_each_run<n>([&](int64_t first, int count) {
      Packet<T> packet = source.load(first, count);
#pragma unroll
      for (int i = 0; i < n; ++i) {
        const T shifted = packet[i] - peak;
        packet.set(i, logarithm ? shifted + normalizer : std::exp(shifted) * normalizer);
      }
      target.store(first, count, packet);
    });
  }
};

}  // namespace

void CudaBackend::softmax(const Lines& x, bool logarithm, const Lines& out) const {
  rules::with_summarized_type(x.dtype(), [&]<class T>(T) {
    const Batch batch(x);
    const Plan plan = batch.plan_few_pieces(gpu_, x.length(), bytes_of<T>);
    const Operand source = batch.operand(x, dtype_of<T>());
    const auto states = running_states<T>(gpu_, plan, Rule{}, source);
    launch(gpu_,
           Softmax<T>{plan, source, batch.operand(out, dtype_of<T>()), states.data(), logarithm});
  });
}

}  // namespace lx::cuda
