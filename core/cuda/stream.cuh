// How maps, reductions and scans read and write their pieces: in a plain kernel, or through the
// interpreter. Both give a thread the same floats in the same order, so results have the same bits.
#pragma once

#include "cuda/assembler.h"
#include "cuda/interpreter.cuh"
#include "cuda/strip_mover.cuh"
#include "cuda/thread_coord.cuh"

namespace lx::cuda {

/// Lines that lie in memory just as a kernel wants them.
template <class T>
struct PlainLines {
  explicit PlainLines(const Operand& x)
      : data(x.data + x.first_line * x.strides[0]), pitch(x.strides[0]) {}

  __device__ T* at(int64_t line, int64_t position) const {
    return reinterpret_cast<T*>(data + line * pitch) + position;
  }

  /// Calls `visit(packet, its place)` for this thread's part of its piece, in order.
  template <class Visitor>
  __device__ void for_each_packet(const ThreadCoord& coord, const Visitor& visit) const {
    constexpr int n = Floating<T> ? quad_items : packet_items<T>;
    constexpr int in_flight = sizeof(T) == 4 ? 4 : 32 / sizeof(Packet<T, n>);
    const T* piece = at(coord.line, coord.first);
    const int whole = coord.piece_length() / n * n;
    const int spacing = coord.group_size() * n;
    const auto packet = [&](int place) {
      return *reinterpret_cast<const Packet<T, n>*>(piece + place);
    };
    int place = coord.slot * n;
#pragma unroll 1
    for (; place + (in_flight - 1) * spacing < whole; place += in_flight * spacing) {
      Packet<T, n> packets[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) packets[i] = packet(place + i * spacing);
#pragma unroll
      for (int i = 0; i < in_flight; ++i) visit(packets[i], place + i * spacing);
    }
#pragma unroll 1
    for (; place < whole; place += spacing) visit(packet(place), place);
    if (place > whole) return;
#pragma unroll 1
    for (; place < coord.piece_length(); ++place) visit(Packet<T, 1>::filled(piece[place]), place);
  }

  /// Neighbours, of which those past `count` are unspecified.
  template <int N>
  __device__ Packet<T, N> load(int64_t line, int64_t first, int count) const {
    const T* start = at(line, first);
    if (count >= N) return *reinterpret_cast<const Packet<T, N>*>(start);
    return Packet<T, N>::made([&](int i) { return i < count ? start[i] : 0; });
  }

  template <int N>
  __device__ void store(int64_t line, int64_t first, int count, const Packet<T, N>& run) const {
    T* start = at(line, first);
    if (count >= N) {
      *reinterpret_cast<Packet<T, N>*>(start) = run;
      return;
    }
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (i < count) start[i] = run[i];
    }
  }

  std::byte* data;
  int64_t pitch;
};

/// Lines that are computed, converted or blanked, or have any other layout. A kernel should call
/// `evaluate` and `store` in one place each, as they are long.
template <Repertoire repertoire>
struct InterpretedLines {
  Bytecode code;

  /// Every thread of the block must call this first.
  __device__ void prepare() const { load_constants(code); }

  /// This thread's part of its piece is these strips, for as long as they have a count. There is no
  /// visitor, since nvcc would not inline one of such length.
  __device__ static Strip first_strip(const ThreadCoord& coord) {
    const int place = coord.slot * quad_items;
    return {coord.line, coord.first + place, coord.piece_length() - place,
            coord.group_size() * quad_items};
  }
  __device__ Strip after(const Strip& strip) const {
    const int length = code.quads * strip.spacing;
    return {strip.line, strip.first + length, strip.count - length, strip.spacing};
  }

  __forceinline__ __device__ void evaluate(const Strip& strip) const {
#pragma unroll 1
    for (int leaf = 0; leaf < code.leaves; ++leaf) StripMover<false>::move(code, leaf, strip);
    wait_for_copies();
    execute<repertoire>(0, code.evaluation_length, strip);
  }

  __forceinline__ __device__ void store(const Strip& strip) const {
    execute<Repertoire::conversions>(code.evaluation_length, code.length, strip);
    StripMover<true>::move(code, code.leaves, strip);
  }

  /// Elements of the strip that was evaluated, and what `store` is to take in their place.
  template <class T, int N = quad_items>
  __device__ Packet<T, N> get(int quad, int first = 0) const {
    return read_register<T, N>(code.result, cell_of(quad), first);
  }
  template <class Elements>
  __device__ void set(int quad, const Elements& element) const {
    write_register(code.result, cell_of(quad), 0, element);
  }

  /// Calls `visit(packet, its place)` for those elements, as `PlainLines` would.
  template <class T, class Visitor>
  __device__ void for_each_packet(const ThreadCoord& coord, const Strip& strip,
                                  const Visitor& visit) const {
    const int place = coord.piece_length() - strip.count;
    const int whole = strip.quads_with(quad_items, code);
#pragma unroll 1
    for (int quad = 0; quad < whole; ++quad) visit(get<T>(quad), place + quad * strip.spacing);
    const int done = whole * strip.spacing;
#pragma unroll 1
    for (int i = 0; whole < code.quads && done + i < strip.count; ++i)
      visit(get<T, 1>(whole, i), place + done + i);
  }

 private:
  template <Repertoire known>
  __forceinline__ __device__ void execute(int first, int end, const Strip& strip) const {
#pragma unroll 1
    for (int place = first; place < end; ++place)
      Interpreter<known>::execute(code.instructions[place], strip.quads_with(1, code));
  }
};

/// The type in which the interpreter holds an element.
template <class T>
using Promoted = std::conditional_t<!Floating<T> && (sizeof(T) < 4), int32_t, T>;

/// The same for work that wraps.
template <class T>
using WholeWord = Unsigned<Promoted<T>>;

}  // namespace lx::cuda
