// Two reads and one write. The first read finds each line's peak and its sum of exponentials. If a
// line is one piece, the same thread group goes straight on to the second, which then hits the
// cache.
#include "cuda/backend.h"
#include "cuda/fold_kernels.cuh"

namespace lx::cuda {
namespace {

template <class T>
struct Softmax {
  using Fold = PacketExponentials;
  static constexpr Occupancy occupancy = Occupancy::medium;

  Plan plan;
  InterpretedLines<Repertoire::conversions> lines;
  const Fold::State* states;  // through each piece, if there are several
  bool logarithm;

  __forceinline__ __device__ void operator()(int64_t item) const {
    lines.prepare();
    const ThreadCoord coord(plan, item);
    const Fold::State line =
        plan.pieces == 1 ? fold_line(coord) : states[(coord.line + 1) * plan.pieces - 1];
    const auto peak = static_cast<T>(line.peak);
    const auto normalizer = static_cast<T>(Fold::normalizer(line, logarithm));
    for (Strip strip = lines.first_strip(coord); strip.count > 0; strip = lines.after(strip)) {
      lines.evaluate(strip);
      const int quads = strip.quads_with(1, lines.code);
#pragma unroll 1
      for (int quad = 0; quad < quads; ++quad) {
        const Quad<T> elements = lines.get<T>(quad);
        lines.set(quad, [&](int i) {
          const T shifted = elements[i] - peak;
          return logarithm ? shifted + normalizer : std::exp(shifted) * normalizer;
        });
      }
      lines.store(strip);
    }
  }

  __device__ Fold::State fold_line(const ThreadCoord& coord) const {
    Fold::State own = Fold::identity();
    for (Strip strip = lines.first_strip(coord); strip.count > 0; strip = lines.after(strip)) {
      lines.evaluate(strip);
      lines.for_each_packet<T>(coord, strip, [&](const auto& elements, int place) {
        own = Fold::absorb(own, elements, place);
      });
    }
    return scan_thread_group(coord, Fold{}, own).total;
  }
};

}  // namespace

void CudaBackend::softmax(const Lines& x, bool logarithm, const Lines& out) const {
  const Batch batch(x);
  const DType dtype = statistic_dtype(out.dtype());
  const Plan plan =
      batch.plan_few_pieces(gpu_, x.length(), item_bytes(dtype), bytes_of<folds::PeakedSum>);
  const Input source(batch.operand(x, dtype));
  const Operand target = batch.operand(out, dtype);
  folds::with_statistic_type(dtype, [&]<class T>(T) {
    const auto states = running_states<T>(gpu_, plan, PacketExponentials{}, source);
    launch(gpu_,
           Softmax<T>{plan, {assemble_for_consumer(source, &target)}, states.data(), logarithm});
  });
}

}  // namespace lx::cuda
