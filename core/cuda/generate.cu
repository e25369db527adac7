// Values from positions, by the same formulas as on the CPU: one write, and nothing read.
#include <cmath>
#include <variant>

#include "cuda/backend.h"
#include "cuda/seat.cuh"
#include "exec/distributions.h"

namespace lx::cuda {
namespace {

using philox::Draw;

/// Keeps the last block, which the next few positions share.
class RandomBits {
 public:
  /// The i-th word of the given type in a stream.
  template <class Word>
  __device__ Word word(uint64_t seed, Draw draw, uint64_t i) {
    constexpr uint64_t per_block = 16 / sizeof(Word);
    if (index_ != i / per_block) {
      index_ = i / per_block;
      const auto block = philox::block(seed, index_, draw, 0);
      low_ = block[0];
      high_ = block[1];
    }
    const uint64_t bit = i % per_block * 8 * sizeof(Word);
    return static_cast<Word>((bit < 64 ? low_ : high_) >> bit % 64);
  }

 private:
  uint64_t index_ = UINT64_MAX;  // no block has it, as each covers two positions or more
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

template <class T>
using Real = std::conditional_t<std::same_as<T, double>, double, float>;

template <class T>
__device__ T value_at(const IntegerSteps& steps, int64_t position, RandomBits& /*bits*/) {
  const uint64_t value = steps.start + position * steps.step;
  return steps.is_signed ? cast<T>(static_cast<int64_t>(value)) : cast<T>(value);
}

template <class T>
__device__ T value_at(const RealSteps& steps, int64_t position, RandomBits& /*bits*/) {
  return cast<T>(fma(static_cast<double>(position), steps.step, steps.start));
}

template <class T>
__device__ T value_at(const Uniform& uniform, int64_t position, RandomBits& bits) {
  const auto word = bits.word<Bits<Real<T>>>(uniform.stream.seed, uniform_draw<Real<T>>,
                                             uniform.stream.offset + position);
  return cast<T>(uniform_value<Real<T>>(uniform, word));
}

template <class T>
__device__ T value_at(const Normal& normal, int64_t position, RandomBits& bits) {
  using R = Real<T>;
  const uint64_t at = normal.stream.offset + position;
  const auto word = [&](uint64_t i) {
    return bits.word<Bits<R>>(normal.stream.seed, normal_draw<R>, i);
  };
  const Polar<R> polar = polar_of(word(at & ~uint64_t{1}), word(at | 1));
  const R z = std::sqrt(R{-2} * std::log(polar.uniform)) *
              (at % 2 == 0 ? std::cos(polar.angle) : std::sin(polar.angle));
  return cast<T>(static_cast<R>(normal.mean) + static_cast<R>(normal.deviation) * z);
}

template <class T>
__device__ T value_at(const RandomIntegers& integers, int64_t position, RandomBits& bits) {
  const uint64_t at = integers.stream.offset + position;
  return cast<T>(
      random_integer(integers, at, bits.word<uint64_t>(integers.stream.seed, Draw::integers, at)));
}

template <class Values, class T>
struct Generate {
  Plan plan;
  Values values;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = sizeof(T) == 8 ? 2 : 4;
    const Seat seat(plan, item);
    const Line<T> results(out, 0);
    RandomBits bits;
    seat.for_each_run<n>([&](int64_t first, int count) {
      Packet<T, n> packet;
#pragma unroll
      for (int i = 0; i < n; ++i) packet.set(i, value_at<T>(values, first + i, bits));
      results.store(first, count, packet);
    });
  }
};

template <class Values, class T>
constexpr bool can_make =
    std::same_as<Values, IntegerSteps> || std::same_as<Values, RandomIntegers> != Floating<T>;

}  // namespace

void CudaBackend::generate(const Generator& generator, const Array& out) const {
  const Plan plan = Batch(1).plan(gpu_, out.size(), out.item_bytes());
  const Operand results = Operand::flat(out, out.dtype());
  std::visit(
      [&]<class Values>(const Values& values) {
        with_type(out.dtype(), [&]<class T>(T) {
          if constexpr (can_make<Values, T>) {
            launch(gpu_, Generate<Values, std::conditional_t<Floating<T>, T, Bits<T>>>{plan, values,
                                                                                       results});
          } else {
            fail(Status::internal_error, "there is no kernel for ", out.dtype());
          }
        });
      },
      generator);
}

}  // namespace lx::cuda
