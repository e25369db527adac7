// Values from positions: nothing is read. Random bits are made a batch at a time, with a Philox
// block in each 64-bit lane, and are then shaped into values in the cache.
#include "cpu/kernels/generate.h"

#include <algorithm>
#include <cmath>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/unaligned.h"
#include "math/distributions.h"
#include "math/feistel.h"
#include "runtime/partition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/generate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "cpu/kernels/cos_sin-inl.h"
#include "cpu/kernels/exp_log-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using philox::Draw;

template <class T>
void integer_steps(const Generator& generator, int64_t first, int64_t count, void* out) {
  const auto steps = std::get<IntegerSteps>(generator);
  const auto step = static_cast<T>(steps.step);
  auto value = static_cast<T>(steps.start + first * steps.step);
  for (int64_t i = 0; i < count; ++i, value += step) static_cast<T*>(out)[i] = value;
}

template <class T>
void real_steps(const Generator& generator, int64_t first, int64_t count, void* out) {
  const auto steps = std::get<RealSteps>(generator);
  // AVX2 converts only 32-bit integers to doubles.
  const auto base = static_cast<double>(first);
  const auto length = narrow<int32_t>(count);
  for (int32_t i = 0; i < length; ++i)
    static_cast<T*>(out)[i] = static_cast<T>(std::fma(base + i, steps.step, steps.start));
}

/// Consecutive Philox blocks, with each 128 bits seen as words of any width.
class Batch {
 public:
  static constexpr int64_t bytes = 2048;
  static constexpr int64_t blocks = bytes / 16;
  /// Blocks are made in whole groups of this many, a multiple of any target's vector.
  static constexpr int64_t group = 32;

  Batch(uint64_t seed, Draw draw, uint64_t first_block, int64_t count) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
    for (int64_t i = 0; i < round_up(count, group); ++i) {
      std::ranges::copy(philox::block(seed, first_block + i, draw, 0), words_ + 2 * i);
    }
#else
    const hn::ScalableTag<uint64_t> d;
    const hn::Repartition<uint32_t, decltype(d)> halves;
    constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
    constexpr int64_t chains = 4;  // hides the latency of the multiplications
    // The even lanes come first, since that is how the last step interleaves them.
    const auto lane = hn::Iota(d, 0);
    const auto places = hn::ShiftRight<1>(lane) +
                        hn::IfThenElseZero(hn::TestBit(lane, hn::Set(d, 1)), hn::Set(d, lanes / 2));
    for (int64_t done = 0; done < round_up(count, group); done += chains * lanes) {
      // Only the low half of a lane matters; the multiplication ignores the rest.
      hn::Vec<decltype(d)> state[chains][4];
      for (int64_t chain = 0; chain < chains; ++chain) {
        auto* w = state[chain];
        w[0] = places + hn::Set(d, first_block + done + chain * lanes);
        w[1] = hn::ShiftRight<32>(w[0]);
        w[2] = hn::Set(d, static_cast<uint64_t>(draw));
        w[3] = hn::Zero(d);
      }
      uint32_t key[] = {philox::low_word(seed), philox::high_word(seed)};
#pragma GCC unroll 10
      for (int round = 0; round < philox::rounds; ++round) {
        for (auto* w : state) {
          const auto first =
              hn::MulEven(hn::BitCast(halves, w[0]), hn::Set(halves, philox::multiplier0));
          const auto second =
              hn::MulEven(hn::BitCast(halves, w[2]), hn::Set(halves, philox::multiplier1));
          w[0] = hn::Xor3(hn::ShiftRight<32>(second), w[1], hn::Set(d, key[0]));
          w[2] = hn::Xor3(hn::ShiftRight<32>(first), w[3], hn::Set(d, key[1]));
          w[1] = second;
          w[3] = first;
        }
        key[0] += philox::key_step0;
        key[1] += philox::key_step1;
      }
      const auto joined = [&](auto low, auto high) HWY_ATTR {
        return hn::BitCast(
            d, hn::OddEven(hn::BitCast(halves, hn::ShiftLeft<32>(high)), hn::BitCast(halves, low)));
      };
      for (int64_t chain = 0; chain < chains; ++chain) {
        const auto* w = state[chain];
        uint64_t* to = words_ + 2 * (done + chain * lanes);
        hn::Store(hn::InterleaveLower(d, joined(w[0], w[1]), joined(w[2], w[3])), d, to);
        hn::Store(hn::InterleaveUpper(d, joined(w[0], w[1]), joined(w[2], w[3])), d, to + lanes);
      }
    }
#endif
  }

  template <class Word>
  Word word(int64_t i) const {
    return load_unaligned<Word>(reinterpret_cast<const std::byte*>(words_) + i * bytes_of<Word>);
  }

 private:
  alignas(64) uint64_t words_[2 * blocks];
};

/// `Shape::apply` gets the part of a batch that is wanted, and the stream position of the batch.
template <class Shape, class T, int64_t per_block = 16 / bytes_of<T>>
void draw_values(const Generator& generator, int64_t first, int64_t count, void* out) {
  const auto parameters = std::get<typename Shape::Parameters>(generator);
  for (int64_t done = 0; done < count;) {
    const uint64_t position = parameters.stream.offset + first + done;
    const auto skipped = static_cast<int64_t>(position % per_block);
    const Span wanted{skipped, std::min(count - done, Batch::blocks * per_block - skipped)};
    const Batch batch(parameters.stream.seed, Shape::draw, position / per_block,
                      ceil_div(wanted.end(), per_block));
    Shape::apply(parameters, batch, position - skipped, wanted, static_cast<T*>(out) + done);
    done += wanted.count;
  }
}

template <class T>
struct UniformShape {
  using Parameters = Uniform;
  static constexpr Draw draw = uniform_draw<T>;

  static void apply(const Uniform& uniform, const Batch& batch, uint64_t, Span wanted,
                    T* __restrict out) {
    const auto word = [&](int64_t i) { return batch.word<Bits<T>>(wanted.first + i); };
    if (uniform.low == 0 && uniform.width == 1) {  // which round nothing, so T itself will do
      const auto greatest = static_cast<T>(uniform.greatest);
      for (int64_t i = 0; i < wanted.count; ++i)
        out[i] = std::min(unit_value<T>(word(i)), greatest);
    } else {
      for (int64_t i = 0; i < wanted.count; ++i) out[i] = uniform_value<T>(uniform, word(i));
    }
  }
};

/// Of positive, normal numbers.
template <class D>
HWY_INLINE hn::Vec<D> logarithm(D d, hn::Vec<D> x) {
  if constexpr (exp_log::is_own<hn::TFromD<D>>) {
    return exp_log::log(x);
  } else {
    return hn::Log(d, x);
  }
}

/// The Box-Muller transform.
template <class T>
struct NormalShape {
  using Parameters = Normal;
  static constexpr Draw draw = normal_draw<T>;

  static void apply(const Normal& normal, const Batch& batch, uint64_t, Span wanted, T* out) {
    constexpr int64_t most_pairs = Batch::bytes / bytes_of<T> / 2;
    const int64_t pairs = round_up(ceil_div(wanted.end(), 2), Batch::group);
    alignas(64) T uniforms[most_pairs];
    alignas(64) T angles[most_pairs];
    alignas(64) T spare[2 * most_pairs];
    T* values = wanted.first == 0 && wanted.count == 2 * pairs ? out : spare;
    for (int64_t pair = 0; pair < pairs; ++pair) {
      const Polar<T> polar =
          polar_of(batch.word<Bits<T>>(2 * pair), batch.word<Bits<T>>(2 * pair + 1));
      uniforms[pair] = polar.uniform;
      angles[pair] = polar.angle;
    }

    const hn::ScalableTag<T> d;
    const auto mean = hn::Set(d, static_cast<T>(normal.mean));
    const auto deviation = hn::Set(d, static_cast<T>(normal.deviation));
    // In short loops, a core overlaps the long chains of more vectors.
    for (int64_t pair = 0; pair < pairs; pair += hn::Lanes(d))
      hn::Store(logarithm(d, hn::Load(d, uniforms + pair)), d, uniforms + pair);
    for (int64_t pair = 0; pair < pairs; pair += hn::Lanes(d)) {
      const auto radius = hn::Sqrt(hn::Set(d, T{-2}) * hn::Load(d, uniforms + pair));
      const auto [cosine, sine] = cos_and_sin(d, hn::Load(d, angles + pair));
      hn::StoreInterleaved2(mean + deviation * (radius * cosine),
                            mean + deviation * (radius * sine), d, values + 2 * pair);
    }
    if (values != out) std::copy_n(values + wanted.first, wanted.count, out);
  }
};

struct IntegerShape {
  using Parameters = RandomIntegers;
  static constexpr Draw draw = Draw::integers;

  static void apply(const RandomIntegers& integers, const Batch& batch, uint64_t start, Span wanted,
                    uint64_t* __restrict out) {
    if (integers.choices > 0 && integers.choices <= UINT32_MAX &&
        scale_all(integers, batch, wanted, out))
      return;
    for (int64_t i = wanted.first; i < wanted.end(); ++i)
      *out++ = random_integer(integers, start + i, batch.word<uint64_t>(i));
  }

  /// First attempts among fewer than 2^32 choices, in vectors. False if one may need a retry.
  static bool scale_all(const RandomIntegers& integers, const Batch& batch, Span wanted,
                        uint64_t* __restrict out) {
    const uint64_t choices = philox::low_word(integers.choices);
    const uint64_t low = integers.low;
    uint32_t least_middle = UINT32_MAX;
    for (int64_t i = 0; i < wanted.count; ++i) {
      const auto word = batch.word<uint64_t>(wanted.first + i);
      const uint64_t upper = (word >> 32) * choices + (philox::low_word(word) * choices >> 32);
      least_middle = std::min(least_middle, philox::low_word(upper));
      out[i] = low + (upper >> 32);
    }
    return least_middle > 0;
  }
};

/// For values that need no more than their own 64 bits.
template <class Drawn, Draw kind, auto value_of>
struct WordShape {
  using Parameters = Drawn;
  static constexpr Draw draw = kind;

  template <class T>
  static void apply(const Drawn& drawn, const Batch& batch, uint64_t, Span wanted,
                    T* __restrict out) {
    for (int64_t i = 0; i < wanted.count; ++i)
      out[i] = value_of(drawn, batch.word<uint64_t>(wanted.first + i));
  }
};

double chance(const Chances& /*chances*/, uint64_t word) { return fraction_of(word); }

uint8_t success(const Bernoulli& bernoulli, uint64_t word) {
  return fraction_of(word) < bernoulli.probability;
}

using Doubles = hn::ScalableTag<double>;

/// A number for each word or block of a batch.
struct alignas(64) Numbers {
  double items[2 * Batch::blocks];

  double& operator[](int64_t i) { return items[i]; }
  auto load(int64_t i) const { return hn::Load(Doubles(), items + i); }
  auto log(int64_t i) const { return hn::Log(Doubles(), load(i)); }
  void store(int64_t i, hn::Vec<Doubles> values) { hn::Store(values, Doubles(), items + i); }
};

struct ExponentialShape {
  using Parameters = Exponential;
  static constexpr Draw draw = Draw::exponential;

  static void apply(const Exponential& exponential, const Batch& batch, uint64_t, Span wanted,
                    double* out) {
    const Doubles d;
    const int64_t count = round_up(wanted.end(), Batch::group);
    Numbers values;
    for (int64_t i = 0; i < count; ++i) values[i] = fraction_of(batch.word<uint64_t>(i));
    for (int64_t i = 0; i < count; i += hn::Lanes(d))
      values.store(i, hn::Set(d, -exponential.scale) * values.log(i));
    std::copy_n(values.items + wanted.first, wanted.count, out);
  }
};

/// First attempts are made in vectors. The few that fail, 5% at most, go on one by one.
struct GammaShape {
  using Parameters = Gamma;
  static constexpr Draw draw = Draw::gamma;

  static void apply(const Gamma& gamma, const Batch& batch, uint64_t start, Span wanted,
                    double* out) {
    const Doubles d;
    const int64_t count = round_up(wanted.count, Batch::group);
    Numbers normals;
    Numbers angles;
    Numbers verdicts;
    for (int64_t i = 0; i < count; ++i) {
      const auto attempt =
          GammaAttempt::of(batch.word<uint64_t>(2 * i), batch.word<uint64_t>(2 * i + 1));
      normals[i] = attempt.uniform;
      angles[i] = attempt.angle;
      verdicts[i] = attempt.verdict;
    }
    for (int64_t i = 0; i < count; i += hn::Lanes(d)) {
      normals.store(i, hn::Sqrt(hn::Set(d, -2) * normals.log(i)) * hn::Cos(d, angles.load(i)));
      verdicts.store(i, verdicts.log(i));
    }
    Numbers cubes;
    Numbers logs;
    for (int64_t i = 0; i < count; ++i) cubes[i] = gamma_cube(gamma, normals[i]);
    for (int64_t i = 0; i < count; i += hn::Lanes(d)) logs.store(i, cubes.log(i));
    for (int64_t i = 0; i < wanted.count; ++i) {
      const bool kept = gamma_keeps(gamma, normals[i], cubes[i], logs[i], verdicts[i]);
      out[i] = gamma.d * (kept ? cubes[i] : kept_gamma_cube(gamma, start + i, 1));
    }
    if (gamma.boost != 0) boost(gamma, start, wanted.count, out);
    for (int64_t i = 0; i < wanted.count; ++i) out[i] *= gamma.scale;
  }

  static void boost(const Gamma& gamma, uint64_t start, int64_t wanted, double* out) {
    const Doubles d;
    const int64_t count = round_up(wanted, Batch::group);
    const Batch batch(gamma.stream.seed, Draw::gamma_boost, start, count);
    Numbers factors;
    for (int64_t i = 0; i < count; ++i) factors[i] = fraction_of(batch.word<uint64_t>(2 * i));
    for (int64_t i = 0; i < count; i += hn::Lanes(d))
      factors.store(i, hn::Exp(d, factors.log(i) * hn::Set(d, gamma.boost)));
    for (int64_t i = 0; i < wanted; ++i) out[i] *= factors[i];
  }
};

/// Counts the entries above each fraction, as far as any in the batch needs.
struct TableShape {
  using Parameters = PoissonByTable;
  static constexpr Draw draw = Draw::poisson_table;

  static void apply(const PoissonByTable& poisson, const Batch& batch, uint64_t, Span wanted,
                    double* __restrict out) {
    Numbers fractions;
    uint64_t least = UINT64_MAX;
    for (int64_t i = 0; i < wanted.count; ++i) {
      const auto word = batch.word<uint64_t>(wanted.first + i);
      fractions[i] = fraction_of(word);
      least = std::min(least, word);
      out[i] = 0;
    }
    for (int entry = 0; fraction_of(least) < poisson.above[entry]; ++entry) {
      for (int64_t i = 0; i < wanted.count; ++i)
        out[i] += fractions[i] < poisson.above[entry] ? 1 : 0;
    }
  }
};

struct RejectionShape {
  using Parameters = PoissonByRejection;
  static constexpr Draw draw = Draw::poisson_rejection;

  static void apply(const PoissonByRejection& poisson, const Batch& batch, uint64_t start,
                    Span wanted, double* __restrict out) {
    for (int64_t i = 0; i < wanted.count; ++i) {
      out[i] = poisson_count(poisson, start + i,
                             {batch.word<uint64_t>(2 * i), batch.word<uint64_t>(2 * i + 1)});
    }
  }
};

/// Takes a run of positions through the network together, two rounds at a time.
void permute(const Generator& generator, int64_t first, int64_t count, void* out) {
  constexpr int64_t run = 512;
  const auto permutation = std::get<Permutation>(generator);
  for (const Span some : Partition(count, run)) {
    alignas(64) uint32_t lows[run];
    alignas(64) uint32_t highs[run];
    const uint64_t start = permutation.first + first + some.first;
    for (int64_t i = 0; i < some.count; ++i) {
      const feistel::Halves halves = feistel::split(permutation, start + i);
      lows[i] = halves.low;
      highs[i] = halves.high;
    }
    for (int round = 0; round < permutation.rounds; round += 2) {
      for (int64_t i = 0; i < some.count; ++i) {
        const feistel::Halves halves = feistel::two_rounds(permutation, round, {lows[i], highs[i]});
        lows[i] = halves.low;
        highs[i] = halves.high;
      }
    }
    auto* images = static_cast<uint64_t*>(out) + some.first;
    uint64_t greatest = 0;
    for (int64_t i = 0; i < some.count; ++i) {
      images[i] = feistel::joined(permutation, {lows[i], highs[i]});
      greatest = std::max(greatest, images[i]);
    }
    if (greatest < permutation.size) continue;
    for (int64_t i = 0; i < some.count; ++i) {
      if (images[i] >= permutation.size) images[i] = feistel::walk(permutation, images[i]);
    }
  }
}

template <template <class> class Shape>
GenerateKernel float_draw(DType wanted) {
  if (wanted == DType::float64) return {draw_values<Shape<double>, double>, DType::float64};
  return {draw_values<Shape<float>, float>, DType::float32};
}

template <class Shape, int64_t per_block>
GenerateKernel double_draw() {
  return {draw_values<Shape, double, per_block>, DType::float64};
}

GenerateKernel find_generate(const Generator& generator, DType wanted) {
  if (const auto* steps = std::get_if<IntegerSteps>(&generator)) {
    if (is_integer(wanted) && item_bytes(wanted) == 4) return {integer_steps<uint32_t>, wanted};
    return {integer_steps<uint64_t>, steps->is_signed ? DType::int64 : DType::uint64};
  }
  if (std::holds_alternative<RealSteps>(generator)) {
    if (wanted == DType::float32) return {real_steps<float>, wanted};
    return {real_steps<double>, DType::float64};
  }
  if (std::holds_alternative<Uniform>(generator)) return float_draw<UniformShape>(wanted);
  if (std::holds_alternative<Normal>(generator)) return float_draw<NormalShape>(wanted);
  if (std::holds_alternative<Bernoulli>(generator))
    return {draw_values<WordShape<Bernoulli, Draw::bernoulli, success>, uint8_t, 2>,
            DType::boolean};
  if (std::holds_alternative<Chances>(generator))
    return double_draw<WordShape<Chances, Draw::bernoulli, chance>, 2>();
  if (std::holds_alternative<Exponential>(generator)) return double_draw<ExponentialShape, 2>();
  if (std::holds_alternative<Gamma>(generator)) return double_draw<GammaShape, 1>();
  if (std::holds_alternative<PoissonByTable>(generator)) return double_draw<TableShape, 2>();
  if (std::holds_alternative<PoissonByRejection>(generator))
    return double_draw<RejectionShape, 1>();
  if (std::holds_alternative<Permutation>(generator)) return {permute, DType::int64};
  return {draw_values<IntegerShape, uint64_t>, wanted == DType::int64 ? wanted : DType::uint64};
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_generate);

GenerateKernel generate_kernel(const Generator& generator, DType wanted) {
  return LX_DISPATCH(find_generate)(generator, wanted);
}

}  // namespace lx::cpu
#endif
