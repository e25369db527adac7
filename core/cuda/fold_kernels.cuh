// Which kernel runs which fold.
#pragma once

#include "cuda/packet_statistics.cuh"
#include "cuda/pieces.h"
#include "cuda/simple_folds.cuh"
#include "math/product_fold.h"

namespace lx::cuda {

/// Whether a fold has a kernel of its own for plain lines.
template <class Fold>
inline constexpr bool has_plain_kernel = std::same_as<Fold, Count>;
template <class T>
inline constexpr bool has_plain_kernel<Sum<T>> = true;
template <class T>
inline constexpr bool has_plain_kernel<folds::WideSum<T>> = true;
template <class T>
inline constexpr bool has_plain_kernel<Extreme<T, false>> = true;
template <class K, bool floats>
inline constexpr bool has_plain_kernel<LowestKey<K, floats>> = true;

template <class T>
using SumOf = FoldOf<T, Sum<Total<T>>>;
template <class T>
using WideSumOf = FoldOf<T, folds::WideSum<T>>;
template <class T>
using ProductOf = FoldOf<T, folds::Product<T>>;
template <class T>
using ExtremeOf = FoldOf<T, Extreme<T, true>>;
template <class K, bool floats>
using LowestKeyOf = FoldOf<Promoted<K>, LowestKey<K, floats>>;

// clang-format off
using SimpleFolds = std::variant<
    SumOf<float>, SumOf<int32_t>, SumOf<uint32_t>, SumOf<uint64_t>, SumOf<double>, SumOf<Float16>,
    SumOf<BFloat16>, WideSumOf<double>, WideSumOf<int64_t>, WideSumOf<uint64_t>,
    FoldOf<int32_t, Count>, FoldOf<uint32_t, Count>, FoldOf<uint64_t, Count>,
    ExtremeOf<float>, ExtremeOf<double>, ExtremeOf<Float16>, ExtremeOf<BFloat16>,
    ExtremeOf<int32_t>, ExtremeOf<uint32_t>, ExtremeOf<int64_t>, ExtremeOf<uint64_t>,
    LowestKeyOf<uint8_t, false>, LowestKeyOf<uint16_t, false>, LowestKeyOf<uint32_t, false>,
    LowestKeyOf<uint64_t, false>, LowestKeyOf<uint16_t, true>, LowestKeyOf<uint32_t, true>,
    LowestKeyOf<uint64_t, true>, ProductOf<uint32_t>, ProductOf<uint64_t>>;

template <class... Reals>
using StatisticsOf = std::variant<
    FoldOf<Reals, PacketVariance<double>>..., FoldOf<Reals, PacketExponentials>...,
    FoldOf<Reals, folds::SumOfMagnitudes>..., FoldOf<Reals, folds::SumOfSquares>...,
    FoldOf<Reals, folds::ExtremeMagnitude>...,
    ProductOf<Reals>..., FoldOf<double, PacketWideVariance>, FoldOf<double, folds::MeanOfPresent>,
    FoldOf<int64_t, PacketVariance<int64_t>>, FoldOf<uint64_t, PacketVariance<uint64_t>>>;
// clang-format on

using StatisticFolds = StatisticsOf<float, double>;
/// Beside the interpreter's own `pow`, they would not fit in the registers. They read stored lines.
using PowerFolds =
    std::variant<FoldOf<float, folds::SumOfPowers>, FoldOf<double, folds::SumOfPowers>>;

/// T is as wide as the `as` of x, or as its word.
template <class T, class Fold>
void fold_pieces(const Gpu& gpu, const Plan& plan, const Fold& fold, const Input& x,
                 const PieceOutput& output) {
  if constexpr (has_plain_kernel<Fold>) {
    if (x.plain())
      return launch(gpu, PlainFold<T, Fold>{plan, fold, PlainLines<T>(*x.plain()), output});
  }
  using Choice = FoldOf<Promoted<T>, Fold>;
  if constexpr (is_one_of<SimpleFolds, Choice>) {
    launch(gpu,
           InterpretedFold<SimpleFolds>{plan, Choice{fold}, {assemble_for_consumer(x)}, output});
  } else if constexpr (is_one_of<StatisticFolds, Choice>) {
    launch(gpu,
           InterpretedFold<StatisticFolds>{plan, Choice{fold}, {assemble_for_consumer(x)}, output});
  } else if constexpr (is_one_of<PowerFolds, Choice>) {
    launch(gpu, InterpretedFold<PowerFolds, Repertoire::conversions>{
                    plan, Choice{fold}, {assemble_for_consumer(x.stored())}, output});
  } else {
    static_assert(std::same_as<Fold, Extreme<T, false>>, "the fold needs a place in a list above");
    fail(Status::internal_error, "the fold takes only plain lines");
  }
}

/// The state of each line through each of its pieces, from one read, or instead its result in
/// `out` if that is given. For a plan whose lines have one piece, it does nothing.
template <class T, class Fold, class State = typename Fold::State>
DeviceBuffer<State> running_states(const Gpu& gpu, const Plan& plan, const Fold& fold,
                                   const Input& x, const Operand& out = {}) {
  if (plan.pieces == 1) return {gpu, 0};
  DeviceBuffer<State> states(gpu, plan.lines * plan.pieces);
  fold_pieces<T>(gpu, plan, fold, x, {states.data(), {}});
  const Plan whole_lines =
      Batch(plan.lines).plan_with_pieces(plan.pieces, plan.pieces, bytes_of<State>);
  launch(gpu, CombinePieces<Fold>{whole_lines, fold, states.data(), out});
  return states;
}

}  // namespace lx::cuda
