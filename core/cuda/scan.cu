// Running sums and products of integers. If a line has several pieces, one read totals them and the
// totals are scanned; then each piece is scanned from its carry. No block waits for another.
#include "cuda/backend.h"
#include "cuda/float_scan.h"
#include "cuda/fold.cuh"
#include "cuda/pieces.h"
#include "exec/products.h"
#include "exec/reduce_rules.h"

namespace lx::cuda {
namespace {

template <class T>
struct Sum {
  /// Narrow integers wrap anyway, and a 32-bit sum is cheaper to shuffle.
  using State = std::conditional_t<sizeof(T) <= 4, uint32_t, uint64_t>;

  __device__ static State nothing() { return 0; }
  __device__ static State of(T element) { return element; }
  __device__ static State join(State a, State b) { return a + b; }
  __device__ static State result(State sum) { return sum; }
};

template <class T, class Rule, class Carry = typename Rule::State>
struct Scan {
  using State = typename Rule::State;

  Plan plan;
  Operand x;
  Operand out;
  const Carry* totals;  // through each piece, if there are several

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<T>;
    constexpr int packets = 4;
    const Seat seat(plan, item);
    const Line<T> source(x, seat.line);
    const Line<T> target(out, seat.line);
    State carry = seat.piece > 0
                      ? static_cast<State>(totals[seat.line * plan.pieces + seat.piece - 1])
                      : Rule::nothing();
    seat.for_each_step<n * packets>([&](int64_t first, int count) {
      Packet<T> held[packets];
      State own = Rule::nothing();
#pragma unroll
      for (int p = 0; p < packets; ++p) {
        const int left = count - p * n;
        if (left <= 0) continue;
        held[p] = source.load(first + int64_t{p} * n, left < n ? left : n);
#pragma unroll
        for (int i = 0; i < n; ++i)
          own = Rule::join(own, i < left ? Rule::of(held[p][i]) : Rule::nothing());
      }
      const auto [before, total] = scan_crew(seat, Rule{}, own);
      State running = Rule::join(carry, before);
      carry = Rule::join(carry, total);
#pragma unroll
      for (int p = 0; p < packets; ++p) {
        const int left = count - p * n;
        if (left <= 0) continue;
#pragma unroll
        for (int i = 0; i < n; ++i) {
          running = Rule::join(running, Rule::of(held[p][i]));
          held[p].set(i, static_cast<T>(Rule::result(running)));
        }
        target.store(first + int64_t{p} * n, left < n ? left : n, held[p]);
      }
    });
  }
};

void multiply_lines(const Gpu& gpu, const Batch& batch, int64_t length, const Operand& x,
                    const Operand& out) {
  const Plan plan = batch.plan_few_pieces(gpu, length, x.seen_bytes);
  with_bits(x.as, [&]<class T>(T) {
    const auto totals = running_states<T>(gpu, plan, rules::Product<T>{}, x);
    launch(gpu, Scan<T, rules::Product<T>>{plan, x, out, totals.data()});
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
    launch(gpu, Scan<T, Sum<T>, uint64_t>{plan, x, out, buffer.data()});
  });
}

void CudaBackend::scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const {
  const DType dtype = scanned_as(out.dtype());
  const Batch batch(x);
  const Operand source = batch.operand(x, dtype).blanking(missing, identity_of(op));
  const Operand target = batch.operand(out, dtype);
  if (is_float(dtype)) return scan_floats(gpu_, op, batch, x.length(), source, target);
  (op == ScanOp::sum ? scan_lines : multiply_lines)(gpu_, batch, x.length(), source, target);
}

}  // namespace lx::cuda
