// Running sums and products of integers. If a line has several pieces, one read totals them and the
// totals are scanned; then each piece is scanned from its carry. No block waits for another.
#include "cuda/backend.h"
#include "cuda/float_scan.h"
#include "cuda/fold.cuh"
#include "cuda/pieces.h"
#include "math/product_fold.h"
#include "math/reduction.h"

namespace lx::cuda {
namespace {

template <class T>
struct WrappingSum {
  /// Narrow integers wrap anyway, and a 32-bit sum is cheaper to shuffle.
  using State = std::conditional_t<sizeof(T) <= 4, uint32_t, uint64_t>;

  __device__ static State identity() { return 0; }
  __device__ static State lift(T element) { return element; }
  __device__ static State combine(State a, State b) { return a + b; }
  __device__ static State finalize(State sum) { return sum; }
};

template <class T, class Fold, class Carry = typename Fold::State>
struct Scan {
  using State = typename Fold::State;

  Plan plan;
  Operand x;
  Operand out;
  const Carry* totals;  // through each piece, if there are several

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<T>;
    constexpr int packets = 4;
    const ThreadCoord coord(plan, item);
    const Line<T> source(x, coord.line);
    const Line<T> target(out, coord.line);
    State carry = coord.piece > 0
                      ? static_cast<State>(totals[coord.line * plan.pieces + coord.piece - 1])
                      : Fold::identity();
    coord.for_each_step<n * packets>([&](int64_t first, int count) {
      Packet<T> held[packets];
      State own = Fold::identity();
#pragma unroll
      for (int p = 0; p < packets; ++p) {
        const int left = count - p * n;
        if (left <= 0) continue;
        held[p] = source.load(first + int64_t{p} * n, left < n ? left : n);
#pragma unroll
        for (int i = 0; i < n; ++i)
          own = Fold::combine(own, i < left ? Fold::lift(held[p][i]) : Fold::identity());
      }
      const auto [before, total] = scan_thread_group(coord, Fold{}, own);
      State running = Fold::combine(carry, before);
      carry = Fold::combine(carry, total);
#pragma unroll
      for (int p = 0; p < packets; ++p) {
        const int left = count - p * n;
        if (left <= 0) continue;
#pragma unroll
        for (int i = 0; i < n; ++i) {
          running = Fold::combine(running, Fold::lift(held[p][i]));
          held[p].set(i, static_cast<T>(Fold::finalize(running)));
        }
        target.store(first + int64_t{p} * n, left < n ? left : n, held[p]);
      }
    });
  }
};

void scan_products(const Gpu& gpu, const Batch& batch, int64_t length, const Operand& x,
                   const Operand& out) {
  const Plan plan = batch.plan_few_pieces(gpu, length, x.seen_bytes);
  with_bits(x.as, [&]<class T>(T) {
    const auto totals = running_states<T>(gpu, plan, folds::Product<T>{}, x);
    launch(gpu, Scan<T, folds::Product<T>>{plan, x, out, totals.data()});
  });
}

}  // namespace

void scan_lines(const Gpu& gpu, const Batch& batch, int64_t length, const Operand& x,
                const Operand& out) {
  const Plan plan = batch.plan_few_pieces(gpu, length, x.seen_bytes);
  const DeviceBuffer<uint64_t> buffer(gpu, plan.pieces > 1 ? plan.lines * plan.pieces : 0);
  if (plan.pieces > 1) {
    const Operand totals = Operand::matrix(buffer.data(), DType::uint64, plan.pieces);
    sum_pieces(gpu, plan, x, totals);
    scan_lines(gpu, Batch(plan.lines), plan.pieces, totals, totals);
  }
  with_bits(x.as, [&]<class T>(T) {
    launch(gpu, Scan<T, WrappingSum<T>, uint64_t>{plan, x, out, buffer.data()});
  });
}

void CudaBackend::scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const {
  const DType dtype = scanned_as(out.dtype());
  const Batch batch(x);
  const Operand source = batch.operand(x, dtype).blanking(missing, identity_of(op));
  const Operand target = batch.operand(out, dtype);
  if (is_float(dtype)) return scan_floats(gpu_, op, batch, x.length(), source, target);
  (op == ScanOp::sum ? scan_lines : scan_products)(gpu_, batch, x.length(), source, target);
}

}  // namespace lx::cuda
