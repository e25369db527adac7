// Runs one instruction on a thread's quads. A whole grid takes the same branches, which end in a
// short loop, so the choice costs little. Every step rounds to its dtype, as its own kernel would.
#pragma once

#include <utility>

#include "cuda/cells.cuh"
#include "math/map_dispatch.h"

namespace lx::cuda {

/// What a kernel's copy of the interpreter can do. `common` lacks the `bulky` functions.
enum class Repertoire : uint8_t { conversions, common, all };

template <Repertoire repertoire>
class Interpreter {
 public:
  /// Across a call, ptxas allots registers so loosely that it spills. So all of this is inlined.
  __forceinline__ __device__ static void execute(const Instruction& instruction, int quads) {
    const Interpreter own(instruction, quads);
    switch (instruction.kind) {
      case Instruction::Kind::unpack:
        return own.unpack();
      case Instruction::Kind::convert:
        return own.convert();
      case Instruction::Kind::apply:
        return own.apply(std::make_index_sequence<map_traits::by_op.size()>());
      case Instruction::Kind::blank:
        return own.blank();
      case Instruction::Kind::pack:
        return own.pack();
    }
  }

 private:
  __device__ Interpreter(const Instruction& instruction, int quads)
      : instruction_(instruction), end_(cell_of(quads)) {}

  __device__ DType first() const { return DType{instruction_.first}; }
  __device__ DType last() const { return DType{instruction_.last}; }

  template <class Visitor>
  __device__ void for_each_cell(const Visitor& visit) const {
    int cell = cell_of(0);
#pragma unroll 1
    do {
      visit(cell);
      cell += row_bytes;
    } while (cell != end_);
  }

  /// It goes a cell at a time, which spares registers, or if the function `is_long` an element.
  template <bool is_long, class Result, class... Inputs, class Function>
  __device__ void map(const Function& function) const {
    constexpr int n =
        is_long ? 1 : std::min({packet_items<Word<Result>>, packet_items<Word<Inputs>>...});
    const auto compute = [&]<size_t... k>(int cell, int lane, std::index_sequence<k...>) {
      [&](const auto&... inputs) {
        write_register<n>(instruction_.result, cell, lane,
                          [&](int i) { return cast<Result>(function(inputs[i]...)); });
      }(read_register<Inputs, n>(instruction_.operands[k], cell, lane)...);
    };
    for_each_cell([&](int cell) {
#pragma unroll 1
      for (int lane = 0; lane < quad_items; lane += n)
        compute(cell, lane, std::index_sequence_for<Inputs...>());
    });
  }

  template <size_t... each>
  __forceinline__ __device__ void apply(std::index_sequence<each...> /*each function*/) const {
    [[maybe_unused]] const bool is_known =
        ((instruction_.op == MapOp{each} && (apply<MapOp{each}>(), true)) || ...);
  }

  template <MapOp op>
  __forceinline__ __device__ void apply() const {
    constexpr bool is_long = traits(op).has(map_traits::costly) || op == MapOp::floor_divide ||
                             op == MapOp::remainder || op == MapOp::nextafter ||
                             op == MapOp::nan_to_num;
    const auto visit = [&]<class Result, class... Inputs>(auto function, Result, Inputs...) {
      if constexpr (((sizeof(Inputs) >= 4) || ...) || op == MapOp::nextafter)
        map<is_long, Result, Inputs...>(function);
    };
    if constexpr (repertoire >=
                  (traits(op).has(map_traits::bulky) ? Repertoire::all : Repertoire::common))
      with_types_of<op>(first(), last(), visit);
  }

  __forceinline__ __device__ void convert() const {
    with_type(first(), [&]<class From>(From) {
      if constexpr (Half<From>) {
        map<false, float, From>(std::identity{});
      } else if constexpr (sizeof(From) >= 4) {
        with_type(last(), [&]<class To>(To) {
          map<Half<To> && !std::same_as<From, float>, To, From>(std::identity{});
        });
      }
    });
  }

  template <class Visitor>
  __device__ static void with_word(DType dtype, const Visitor& visit) {
    with_type(dtype, []<class T>(T) { return sizeof(T) == 8; }) ? visit(uint64_t{})
                                                                : visit(uint32_t{});
  }

  __forceinline__ __device__ void blank() const {
    const Match missing = register_file().missing;
    with_word(first(), [&]<class From>(From) {
      with_word(last(), [&]<class To>(To) {
        map<false, To, From, To, To>(
            [&](From bits, To seen, To stand_in) { return missing.holds(bits) ? stand_in : seen; });
      });
    });
  }

  __forceinline__ __device__ void unpack() const {
    with_type(last(), [&]<class T>(T) {
      if constexpr (sizeof(T) < 4) {
        for_each_cell([&](int cell) {
          const auto packed =
              *reinterpret_cast<const Quad<T>*>(place_of<T>(instruction_.operands[0], cell, 0));
          write_register(instruction_.result, cell, 0, [&](int i) { return cast<T>(packed[i]); });
        });
      }
    });
  }

  __forceinline__ __device__ void pack() const {
    with_bits(last(), [&]<class K>(K) {
      if constexpr (sizeof(K) < 4) {
        for_each_cell([&](int cell) {
          *reinterpret_cast<Quad<K>*>(place_of<K>(instruction_.result, cell, 0)) =
              read_register<K>(instruction_.operands[0], cell);
        });
      }
    });
  }

  const Instruction& instruction_;
  int end_;
};

}  // namespace lx::cuda
