// The interpreter's registers in shared memory, which bytecode.h describes. No thread touches
// another's cells, so they need no barrier.
#pragma once

#include "cuda/bytecode.h"
#include "cuda/line.cuh"

namespace lx::cuda {

/// What an element takes in a register.
template <class T>
using Word = std::common_type_t<Bits<T>, uint32_t>;

template <class T>
using Quad = Packet<T, quad_items>;

template <class T>
__device__ Word<T> word_of(T element) {
  if constexpr (std::integral<T>) {
    return static_cast<Word<T>>(element);
  } else {
    return static_cast<Word<T>>(to_bits(element));
  }
}

struct RegisterFile {
  Packet<uint32_t> rows[thread_cells][block_threads];
  Packet<uint64_t> constants[most_constants];
  Match missing;
};
static_assert(offsetof(RegisterFile, constants) == constants_start);

__device__ inline RegisterFile& register_file() {
  __shared__ std::aligned_storage_t<sizeof(RegisterFile), packet_bytes> bytes;
  return reinterpret_cast<RegisterFile&>(bytes);
}

/// Every thread of a block must call this, once.
__device__ inline void load_constants(const Bytecode& code) {
  const int thread = thread_index();
  if (thread < most_constants)
    register_file().constants[thread] = Packet<uint64_t>::filled(code.constants[thread]);
  if (thread == 0) register_file().missing = code.missing;
  __syncthreads();
}

/// A quad is known by the offset of this thread's cell for it, from a register's first row.
__device__ inline int cell_of(int quad) { return quad * row_bytes + thread_index() * packet_bytes; }

/// Of element i of a quad that has K's side by side. A constant has the same place for every quad.
template <class K>
__device__ std::byte* place_of(Register x, int cell, int i) {
  constexpr int per_cell = std::min(packet_items<K>, +quad_items);
  const int row = per_cell == quad_items || i < per_cell ? x.low : x.high;
  const int offset = row + cell + (i & (per_cell - 1)) * int{sizeof(K)};
  return reinterpret_cast<std::byte*>(&register_file()) + offset;
}

/// N elements of a quad, from `first` on.
template <class T, int N = quad_items>
__device__ Packet<T, N> read_register(Register x, int cell, int first = 0) {
  using Words = Packet<Word<T>, std::min(N, packet_items<Word<T>>)>;
  constexpr int n = sizeof(Words) / sizeof(Word<T>);
  const int own = cell * int{x.low < constants_start};
  Words parts[N / n];
#pragma unroll
  for (int at = 0; at < N; at += n)
    parts[at / n] = *reinterpret_cast<const Words*>(place_of<Word<T>>(x, own, first + at));
  return Packet<T, N>::made([&](int i) { return from_bits<T>(parts[i / n][i % n]); });
}

/// Sets them to `element(i)`, for i from 0.
template <int N = quad_items, class Elements>
__device__ void write_register(Register x, int cell, int first, const Elements& element) {
  using W = decltype(word_of(element(0)));
  constexpr int n = std::min(N, packet_items<W>);
#pragma unroll
  for (int at = 0; at < N; at += n) {
    *reinterpret_cast<Packet<W, n>*>(place_of<W>(x, cell, first + at)) =
        Packet<W, n>::made([&](int i) { return word_of(element(at + i)); });
  }
}

}  // namespace lx::cuda
