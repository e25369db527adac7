// Values from positions, by the same formulas as on the CPU: one write, and nothing read.
#include <cmath>
#include <variant>

#include "cuda/backend.h"
#include "cuda/thread_coord.cuh"
#include "math/distributions.h"
#include "math/feistel.h"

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

  __device__ uint64_t word_at(const RandomStream& stream, Draw draw, int64_t position) {
    return word<uint64_t>(stream.seed, draw, stream.offset + position);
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

// The rest make one type of value each, which is converted as it is stored.

__device__ Bool value_at(const Bernoulli& bernoulli, int64_t position, RandomBits& bits) {
  const uint64_t word = bits.word_at(bernoulli.stream, Draw::bernoulli, position);
  return static_cast<Bool>(fraction_of(word) < bernoulli.probability);
}

__device__ double value_at(const Chances& chances, int64_t position, RandomBits& bits) {
  return fraction_of(bits.word_at(chances.stream, Draw::bernoulli, position));
}

__device__ double value_at(const Exponential& exponential, int64_t position, RandomBits& bits) {
  const uint64_t word = bits.word_at(exponential.stream, Draw::exponential, position);
  return -exponential.scale * std::log(fraction_of(word));
}

__device__ double value_at(const Gamma& gamma, int64_t position, RandomBits& /*bits*/) {
  const uint64_t at = gamma.stream.offset + position;
  double value = gamma.d * kept_gamma_cube(gamma, at, 0);
  if (gamma.boost != 0) {
    const uint64_t word = philox::block(gamma.stream.seed, at, Draw::gamma_boost, 0)[0];
    value *= std::exp(std::log(fraction_of(word)) * gamma.boost);
  }
  return value * gamma.scale;
}

__device__ double value_at(const PoissonByTable& poisson, int64_t position, RandomBits& bits) {
  const double fraction = fraction_of(bits.word_at(poisson.stream, Draw::poisson_table, position));
  int count = 0;
  while (fraction < poisson.above[count]) ++count;
  return count;
}

__device__ double value_at(const PoissonByRejection& poisson, int64_t position,
                           RandomBits& /*bits*/) {
  const uint64_t at = poisson.stream.offset + position;
  return poisson_count(poisson, at,
                       philox::block(poisson.stream.seed, at, Draw::poisson_rejection, 0));
}

__device__ int64_t value_at(const Permutation& permutation, int64_t position,
                            RandomBits& /*bits*/) {
  return static_cast<int64_t>(feistel::walk(permutation, permutation.first + position));
}

template <class Values>
concept OfOneType = requires(Values values, RandomBits bits) { value_at(values, 0, bits); };

template <class Values, class T>
struct Generate {
  Plan plan;
  Values values;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = sizeof(T) == 8 ? 2 : 4;
    const ThreadCoord coord(plan, item);
    const Line<T> results(out, 0);
    RandomBits bits;
    coord.for_each_run<n>([&](int64_t first, int count) {
      Packet<T, n> packet;
#pragma unroll
      for (int i = 0; i < n; ++i) {
        if constexpr (OfOneType<Values>) {
          // A walk from past the end of a permutation might never get back in.
          if (i < count) packet.set(i, value_at(values, first + i, bits));
        } else {
          packet.set(i, value_at<T>(values, first + i, bits));
        }
      }
      results.store(first, count, packet);
    });
  }
};

template <class Values, class T>
constexpr bool can_make =
    std::same_as<Values, IntegerSteps> || std::same_as<Values, RandomIntegers> != Floating<T>;

template <OfOneType Values>
void launch_generate(const Gpu& gpu, const Plan& plan, const Values& values, const Array& out) {
  using T = decltype(value_at(values, 0, std::declval<RandomBits&>()));
  launch(gpu, Generate<Values, T>{plan, values, Operand::flat(out, dtype_of<T>())});
}

template <class Values>
void launch_generate(const Gpu& gpu, const Plan& plan, const Values& values, const Array& out) {
  with_type(out.dtype(), [&]<class T>(T) {
    if constexpr (can_make<Values, T>) {
      using Stored = std::conditional_t<Floating<T>, T, Bits<T>>;
      launch(gpu, Generate<Values, Stored>{plan, values, Operand::flat(out, out.dtype())});
    } else {
      fail(Status::internal_error, "there is no kernel for ", out.dtype());
    }
  });
}

}  // namespace

void CudaBackend::generate(const Generator& generator, const Array& out) const {
  const Plan plan = Batch(1).plan(gpu_, out.size(), out.item_bytes());
  std::visit([&](const auto& values) { launch_generate(gpu_, plan, values, out); }, generator);
}

}  // namespace lx::cuda
