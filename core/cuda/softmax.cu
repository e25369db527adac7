// Two reads and one write. The first read finds each line's peak and its sum of exponentials. If a
// line is one piece, the same thread group goes straight on to the second, which then hits the
// cache.
#include "cuda/backend.h"
#include "cuda/fold.cuh"
#include "math/statistic_folds.h"

namespace lx::cuda {
namespace {

using Fold = folds::SumOfExponentials;

template <class T>
struct Softmax {
  using Real = decltype(widen(T{}));

  Plan plan;
  Operand x;
  Operand out;
  const Fold::State* states;  // through each piece, if there are several
  bool logarithm;

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<T>;
    const ThreadCoord coord(plan, item);
    const Line<T> source(x, coord.line);
    const Line<T> target(out, coord.line);
    const Fold::State line = plan.pieces == 1 ? fold_piece(coord, source, Fold{})
                                              : states[(coord.line + 1) * plan.pieces - 1];
    const auto peak = static_cast<Real>(line.peak);
    const auto normalizer = static_cast<Real>(Fold::normalizer(line, logarithm));
    coord.for_each_run<n>([&](int64_t first, int count) {
      Packet<T> packet = source.load(first, count);
#pragma unroll
      for (int i = 0; i < n; ++i) {
        const Real shifted = widen(packet[i]) - peak;
        packet.set(i, cast<T>(logarithm ? shifted + normalizer : std::exp(shifted) * normalizer));
      }
      target.store(first, count, packet);
    });
  }
};

}  // namespace

void CudaBackend::softmax(const Lines& x, bool logarithm, const Lines& out) const {
  const Batch batch(x);
  const Plan plan =
      batch.plan_few_pieces(gpu_, x.length(), out.array.item_bytes(), bytes_of<Fold::State>);
  const Operand source = batch.operand(x, out.dtype());
  const Operand target = batch.operand(out, out.dtype());
  with_type(out.dtype(), [&]<class T>(T) {
    if constexpr (Floating<T>) {
      const auto states = running_states<T>(gpu_, plan, Fold{}, source);
      launch(gpu_, Softmax<T>{plan, source, target, states.data(), logarithm});
    } else {
      fail(Status::internal_error, "there is no kernel for ", out.dtype());
    }
  });
}

}  // namespace lx::cuda
