// Running sums. If a line has several pieces, one read totals them and the totals are scanned;
// then each piece is scanned from its carry. No block waits for another, and floats, which are
// added as doubles, are always added in one order.
#include "cuda/backend.h"
#include "cuda/pieces.h"
#include "cuda/seat.cuh"
#include "exec/reduce_rules.h"

namespace lx::cuda {
namespace {

template <class T>
struct Scan {
  using Total = std::conditional_t<std::floating_point<T>, double, uint64_t>;
  /// Narrow integers wrap anyway, and a 32-bit sum is cheaper to shuffle.
  using Lane = std::conditional_t<std::integral<T> && sizeof(T) <= 4, uint32_t, Total>;

  Plan plan;
  Operand x;
  Operand out;
  const Total* totals;  // through each piece, if there are several

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<T>;
    constexpr int packets = 4;
    const Seat seat(plan, item);
    const Line<T> source(x, seat.line);
    const Line<T> target(out, seat.line);
    // -0 is the float that changes no sum, not even that of a lone -0.
    Lane carry = seat.piece > 0
                     ? static_cast<Lane>(totals[seat.line * plan.pieces + seat.piece - 1])
                     : -Lane{0};
    seat.for_each_step<n * packets>([&](int64_t first, int count) {
      Packet<T> held[packets];
      Lane own = -Lane{0};
#pragma unroll
      for (int p = 0; p < packets; ++p) {
        const int left = count - p * n;
        if (left <= 0) continue;
        held[p] = source.load(first + int64_t{p} * n, left < n ? left : n);
#pragma unroll
        for (int i = 0; i < n; ++i) own += i < left ? static_cast<Lane>(held[p][i]) : -Lane{0};
      }
      const auto [before, total] = seat.sum(own);
      Lane running = carry + before;
      carry += total;
#pragma unroll
      for (int p = 0; p < packets; ++p) {
        const int left = count - p * n;
        if (left <= 0) continue;
#pragma unroll
        for (int i = 0; i < n; ++i) held[p].set(i, static_cast<T>(running += held[p][i]));
        target.store(first + int64_t{p} * n, left < n ? left : n, held[p]);
      }
    });
  }
};

}  // namespace

void scan_lines(const Gpu& gpu, const Batch& batch, int64_t length, const Operand& x,
                const Operand& out) {
  const Plan plan = batch.plan_few_pieces(gpu, length, x.seen_bytes);
  const DeviceBuffer<uint64_t> buffer(gpu, plan.pieces > 1 ? plan.lines * plan.pieces : 0);
  if (plan.pieces > 1) {
    const Operand totals = Operand::matrix(buffer.data(), total_dtype(x.as), plan.pieces);
    sum_pieces(gpu, plan, x, totals);
    scan_lines(gpu, Batch(plan.lines), plan.pieces, totals, totals);
  }
  with_type(x.as, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      using Kernel = Scan<Unsigned<T>>;
      launch(gpu,
             Kernel{plan, x, out, reinterpret_cast<const typename Kernel::Total*>(buffer.data())});
    } else {
      fail(Status::internal_error, "there is no kernel for ", x.as);
    }
  });
}

void CudaBackend::scan(ScanOp /*op*/, const Lines& x, Missing missing, const Lines& out) const {
  const DType dtype = scanned_as(out.dtype());
  const Batch batch(x);
  scan_lines(gpu_, batch, x.length(), batch.operand(x, dtype).blanking(missing),
             batch.operand(out, dtype));
}

}  // namespace lx::cuda
