// How kernels reach elements by position; those that stream have stream.cuh. Plain operands move 16
// bytes at a time where they are contiguous and aligned. Everything else, from conversion to odd
// layouts, is in two functions that are not inlined, so each kernel is compiled once per element
// type and still takes any operand. Their loops are kept rolled, because every kernel has to leave
// room for their registers.
#pragma once

#include <limits>

#include "array/integers.h"
#include "cuda/launch.cuh"
#include "cuda/operand.h"

namespace lx::cuda {

template <class T>
inline constexpr int packet_items = packet_bytes / sizeof(T);

/// Neighbours on a line, in one thread's registers. Narrow elements share them.
template <class T, int N = packet_items<T>>
class alignas(std::min<size_t>(N * sizeof(T), packet_bytes)) Packet {
 public:
  __device__ T operator[](int i) const { return from_bits<T>(words_[i / per_word] >> shift(i)); }

  __device__ void set(int i, T value) {
    constexpr Word element_mask = std::numeric_limits<Bits<T>>::max();
    Word& word = words_[i / per_word];
    word = static_cast<Word>((word & ~(element_mask << shift(i))) | to_bits(value) << shift(i));
  }

  /// Of `element(i)` for each i.
  template <class Elements>
  __device__ static Packet made(const Elements& element) {
    Packet packet;
#pragma unroll
    for (int i = 0; i < N; ++i) packet.set(i, element(i));
    return packet;
  }
  __device__ static Packet filled(T value) {
    return made([&](int) { return value; });
  }

  /// To and from one number, with the first element in its low bytes.
  __device__ static Packet of(uint128 packed) {
    Packet packet;
#pragma unroll
    for (int w = 0; w < N / per_word; ++w)
      packet.words_[w] = static_cast<Word>(packed >> 8 * sizeof(Word) * w);
    return packet;
  }

  __device__ uint128 packed() const {
    uint128 packed = 0;
#pragma unroll
    for (int w = 0; w < N / per_word; ++w) packed |= uint128{words_[w]} << 8 * sizeof(Word) * w;
    return packed;
  }

 private:
  using Word = std::conditional_t<(N * sizeof(T) < 4 || sizeof(T) == 8), Bits<T>, uint32_t>;
  static constexpr int per_word = bytes_of<Word> / bytes_of<T>;
  __device__ static int shift(int i) { return i % per_word * 8 * int{sizeof(T)}; }

  Word words_[N / per_word] = {};
};

/// Calls `visit(K{})` with the unsigned integer of so many bytes.
template <class Visitor>
__device__ void with_unsigned(int bytes, const Visitor& visit) {
  switch (bytes) {
    case 8:
      return visit(uint64_t{});
    case 4:
      return visit(uint32_t{});
    case 2:
      return visit(uint16_t{});
    default:
      return visit(uint8_t{});
  }
}

namespace detail {

__device__ inline int64_t offset_of(const Operand& x, int first_axis, int end_axis, int64_t index) {
  int64_t bytes = 0;
#pragma unroll 1
  for (int axis = end_axis - 1; axis > first_axis; --axis) {
    const int64_t rest = quotient(index, x.extents[axis]);
    bytes += (index - rest * x.extents[axis]) * x.strides[axis];
    index = rest;
  }
  return bytes + index * x.strides[first_axis];
}

__attribute__((noinline)) __device__ inline uint128 load_any(const Operand& x,
                                                             const std::byte* line, int64_t first,
                                                             int count) {
  uint128 packed = 0;
#pragma unroll 1
  for (int i = count - 1; i >= 0; --i) {
    const std::byte* element = line + offset_of(x, x.batch_rank, x.rank, first + i);
    uint64_t bits = 0;
    with_unsigned(x.aligned ? x.stored_bytes : 1, [&]<class K>(K) {
#pragma unroll 1
      for (int at = 0; at < x.stored_bytes; at += sizeof(K)) {
        bits |= uint64_t{*reinterpret_cast<const K*>(element + at)} << 8 * at;
      }
    });
    packed = packed << 8 * x.seen_bytes |
             (x.blank.holds(bits) ? x.stand_in : convert_bits(bits, x.dtype, x.as));
  }
  return packed;
}

__attribute__((noinline)) __device__ inline void store_any(const Operand& x, std::byte* line,
                                                           int64_t first, int count,
                                                           uint128 packed) {
#pragma unroll 1
  for (int i = 0; i < count; ++i, packed >>= 8 * x.seen_bytes) {
    std::byte* element = line + offset_of(x, x.batch_rank, x.rank, first + i);
    const uint64_t bits = convert_bits(static_cast<uint64_t>(packed), x.as, x.dtype);
    with_unsigned(x.aligned ? x.stored_bytes : 1, [&]<class K>(K) {
#pragma unroll 1
      for (int at = 0; at < x.stored_bytes; at += sizeof(K)) {
        *reinterpret_cast<K*>(element + at) = static_cast<K>(bits >> 8 * at);
      }
    });
  }
}

}  // namespace detail

/// One line of an operand. T is as wide as the operand's `as`.
template <class T>
class Line {
 public:
  __device__ Line(const Operand& x, int64_t line)
      : x_(x),
        start_(x.data ? x.data + detail::offset_of(x, 0, x.batch_rank, x.first_line + line)
                      : nullptr) {}

  /// For a plain operand.
  __device__ T* at(int64_t position) const {
    return reinterpret_cast<T*>(start_ + position * x_.step);
  }

  __device__ T get(int64_t position) const { return load<1>(position, 1)[0]; }
  __device__ void set(int64_t position, T value) const {
    Packet<T, 1> packet;
    packet.set(0, value);
    store(position, 1, packet);
  }

  /// Items past `count` are unspecified.
  template <int N = packet_items<T>>
  __device__ Packet<T, N> load(int64_t first, int count) const {
    Packet<T, N> packet;
    if (x_.plain && count == N) {
      if (is_vector<N>(first)) return *reinterpret_cast<const Packet<T, N>*>(at(first));
      const std::byte* next = start_ + first * x_.step;
#pragma unroll
      for (int i = 0; i < N; ++i, next += x_.step) packet.set(i, *reinterpret_cast<const T*>(next));
    } else if (start_) {
      packet = Packet<T, N>::of(detail::load_any(x_, start_, first, count));
    } else {
      packet = Packet<T, N>::filled(from_bits<T>(x_.constant));
    }
    return packet;
  }

  template <int N>
  __device__ void store(int64_t first, int count, const Packet<T, N>& packet) const {
    if (!x_.plain || count < N) {
      detail::store_any(x_, start_, first, count, packet.packed());
    } else if (is_vector<N>(first)) {
      *reinterpret_cast<Packet<T, N>*>(at(first)) = packet;
    } else {
      std::byte* next = start_ + first * x_.step;
#pragma unroll
      for (int i = 0; i < N; ++i, next += x_.step) *reinterpret_cast<T*>(next) = packet[i];
    }
  }

 private:
  template <int N>
  __device__ bool is_vector(int64_t first) const {
    return N > 1 && x_.step == sizeof(T) &&
           reinterpret_cast<uintptr_t>(at(first)) % sizeof(Packet<T, N>) == 0;
  }

  const Operand& x_;
  std::byte* start_;
};

}  // namespace lx::cuda
