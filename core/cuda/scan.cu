// Running sums and products of integers. If a line has several pieces, one read totals them and the
// totals are scanned; then each piece is scanned from its carry. No block waits for another.
#include "cuda/backend.h"
#include "cuda/float_scan.h"
#include "cuda/fold_kernels.cuh"
#include "cuda/scan_kernels.cuh"

namespace lx::cuda {
namespace {

/// T has 32 or 64 bits. Narrower results are cut as they are stored.
template <class T>
struct WrappingSum {
  using State = T;

  __device__ static State identity() { return 0; }
  __device__ static State combine(State a, State b) { return a + b; }
};

template <class Fold, class Carry, int run_length = usual_run>
struct RunningIntegers {
  using State = typename Fold::State;
  using Element = State;
  static constexpr int length = run_length;
  static constexpr bool writes = true;

  const Carry* totals;  // through each piece, if there are several
  int64_t pieces;

  __device__ State start(const ThreadCoord& coord) const {
    if (coord.piece == 0) return Fold::identity();
    return static_cast<State>(totals[coord.line * pieces + coord.piece - 1]);
  }

  /// What lies past `count` spoils only the results after it, and the carry out of the piece.
  __device__ static State step(const ThreadCoord& coord, State carry, Packet<State, length>& run,
                               int /*count*/) {
#pragma unroll
    for (int i = 1; i < length; ++i) run.set(i, Fold::combine(run[i - 1], run[i]));
    const auto [before, total] = scan_thread_group(coord, Fold{}, run[length - 1]);
    const State base = Fold::combine(carry, before);
#pragma unroll
    for (int i = 0; i < length; ++i) run.set(i, Fold::combine(base, run[i]));
    return Fold::combine(carry, total);
  }

  __device__ static void finish(const ThreadCoord& /*coord*/, State /*carry*/) {}
};

template <class T>
using RunningSum = RunningIntegers<WrappingSum<T>, uint64_t>;
/// It takes this many narrow elements to fill the bus.
using LongRunningSum = RunningIntegers<WrappingSum<uint32_t>, uint64_t, 8 * quad_items>;
template <class T>
using RunningProduct = RunningIntegers<folds::Product<T>, T>;

using IntegerPasses = std::variant<RunningSum<uint64_t>, RunningSum<uint32_t>, LongRunningSum,
                                   RunningProduct<uint32_t>, RunningProduct<uint64_t>>;

void scan_products(const Gpu& gpu, const Batch& batch, int64_t length, const Input& x,
                   const Operand& out) {
  with_bits(x.as, [&]<class K>(K) {
    using T = WholeWord<K>;
    const Plan plan = batch.plan_few_pieces(gpu, length, bytes_of<T>);
    const auto totals = running_states<T>(gpu, plan, folds::Product<T>{}, x);
    run_pass<IntegerPasses, false>(gpu, plan, RunningProduct<T>{totals.data(), plan.pieces}, x,
                                   out);
  });
}

}  // namespace

void scan_lines(const Gpu& gpu, const Batch& batch, int64_t length, const Input& x,
                const Operand& out) {
  const Plan plan = batch.plan_few_pieces(gpu, length, item_bytes(x.as));
  const DeviceBuffer<uint64_t> buffer(gpu, plan.pieces > 1 ? plan.lines * plan.pieces : 0);
  if (plan.pieces > 1) {
    const Operand totals = Operand::matrix(buffer.data(), DType::uint64, plan.pieces);
    sum_pieces(gpu, plan, x, totals);
    scan_lines(gpu, Batch(plan.lines), plan.pieces, Input(totals), totals);
  }
  if (item_bytes(x.as) < 4) {
    const std::optional<Bytecode> code = assemble(x, &out);
    if (code && code->quads * quad_items >= LongRunningSum::length)
      return run_pass<IntegerPasses, false>(gpu, plan, LongRunningSum{buffer.data(), plan.pieces},
                                            x, out);
  }
  with_bits(x.as, [&]<class K>(K) {
    run_pass<IntegerPasses, true>(gpu, plan, RunningSum<WholeWord<K>>{buffer.data(), plan.pieces},
                                  x, out);
  });
}

void CudaBackend::scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const {
  const DType dtype = scanned_as(out.dtype());
  const Batch batch(x);
  const Input source = batch.input(gpu_, x, dtype).blanking(missing, identity_of(op));
  const Operand target = batch.operand(out, dtype);
  if (is_float(dtype)) return scan_floats(gpu_, op, batch, x.length(), source, target);
  (op == ScanOp::sum ? scan_lines : scan_products)(gpu_, batch, x.length(), source, target);
}

}  // namespace lx::cuda
