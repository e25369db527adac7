// A block reads the keys of as many whole lines as fit its shared memory, each padded to a power of
// two, sorts them there, and writes the results: one read and one write. Only an element that its
// key does not tell, such as a zero or a NaN, is read again.
#include "cuda/block_sort.h"

#include <cstdlib>

#include "cuda/bitonic.cuh"
#include "cuda/line.cuh"
#include "math/key_element.h"

namespace lx::cuda {
namespace {

int bits_to_number(int64_t count) { return bit_width(count - 1); }

template <class Integer>
struct TileCell {
  int line;
  Integer place;
};

/// Numbers the cells of 2^line_bits lines of 2^place_bits places in the order of an operand's
/// memory, so that neighbouring threads touch neighbouring elements.
struct CellOrder {
  CellOrder(const Operand& x, int64_t lines, int64_t length)
      : line_bits(bits_to_number(lines)),
        place_bits(bits_to_number(length)),
        across(lines > 1 && std::abs(x.strides[x.batch_rank - 1]) < std::abs(x.step)) {}

  __device__ int64_t size() const { return int64_t{1} << (line_bits + place_bits); }

  template <class Integer>
  __device__ TileCell<Integer> operator[](Integer number) const {
    const int minor_bits = across ? line_bits : place_bits;
    const Integer major = number >> minor_bits;
    const Integer minor = number - (major << minor_bits);
    return {static_cast<int>(across ? minor : major), across ? major : minor};
  }

  int line_bits;
  int place_bits;
  bool across;
};

template <class K>
struct SortInBlock {
  using Tile = BitonicTile<PlacedKey<K>>;

  SortJob job;
  Operand ranks;  // without data, the first `job.kept`
  int64_t lines;
  bool floats;  // a template parameter would double the networks to compile
  CellOrder reads;
  CellOrder writes;

  __device__ void operator()(int64_t item) const {
    __shared__ Tile tile;
    const int64_t first_line = item << reads.line_bits;
    const auto count =
        static_cast<int>(std::min(lines - first_line, int64_t{1} << reads.line_bits));
    if (job.x.plain && job.x.batch_rank == 1 && !job.picks) {
      load_matrix(tile, first_line, count);
    } else {
      load_lines(tile, first_line, count);
    }
    tile.sort(count, reads.place_bits);
    for (int64_t number = thread_index(); number < writes.size(); number += block_threads) {
      const auto [line, j] = writes[number];
      if (line >= count || j >= job.kept) continue;
      if (ranks.data) {
        const int64_t rank = Line<int64_t>(ranks, first_line + line).get(j);
        report_rank(first_line + line, j, tile[slot_of(line, rank)].key());
      } else {
        report(first_line + line, j, tile[slot_of(line, j)]);
      }
    }
  }

  __device__ int slot_of(int line, int64_t place) const {
    return (line << reads.place_bits) + static_cast<int>(place);
  }

  __device__ int64_t position_of(int64_t line, int64_t place) const {
    return job.picks ? job.picks[line * job.length + place] : place;
  }

  __device__ bool has_element(TileCell<int> cell, int count) const {
    return cell.line < count && cell.place < static_cast<int>(job.length);
  }

  /// Padding has the highest key and the highest places, so it stays behind the elements.
  __device__ void put(Tile& tile, TileCell<int> cell, int count, K bits) const {
    const K key = floats ? job.codec.key<true>(bits) : job.codec.key<false>(bits);
    tile[slot_of(cell.line, cell.place)] = {
        has_element(cell, count) ? key : std::numeric_limits<K>::max(), cell.place};
  }

  /// With no call or division between them, several loads of each thread are in flight at once.
  __device__ void load_matrix(Tile& tile, int64_t first_line, int count) const {
    constexpr int loads = 8;
    const auto* start = reinterpret_cast<const std::byte*>(Line<K>(job.x, first_line).at(0));
#pragma unroll 1
    for (int number = thread_index(); number < bitonic_tile_items;
         number += loads * block_threads) {
      K elements[loads] = {};
#pragma unroll
      for (int i = 0; i < loads; ++i) {
        const auto cell = reads[number + i * block_threads];
        const int64_t offset = cell.line * job.x.strides[0] + cell.place * job.x.step;
        if (has_element(cell, count)) elements[i] = *reinterpret_cast<const K*>(start + offset);
      }
#pragma unroll
      for (int i = 0; i < loads; ++i)
        put(tile, reads[number + i * block_threads], count, elements[i]);
    }
  }

  __device__ void load_lines(Tile& tile, int64_t first_line, int count) const {
#pragma unroll 1
    for (int number = thread_index(); number < bitonic_tile_items; number += block_threads) {
      const auto cell = reads[number];
      const int64_t line = first_line + cell.line;
      K bits = 0;
      if (has_element(cell, count)) bits = Line<K>(job.x, line).get(position_of(line, cell.place));
      put(tile, cell, count, bits);
    }
  }

  __device__ void report(int64_t line, int64_t j, PlacedKey<K> entry) const {
    const int64_t position = position_of(line, entry.place());
    if (job.indices.data) Line<int64_t>(job.indices, line).set(j, position);
    if (job.mask.data) Line<uint8_t>(job.mask, line).set(position, 1);
    if (!job.values.data) return;
    K bits = 0;
    const bool known = floats ? job.codec.recover<true>(entry.key(), bits)
                              : job.codec.recover<false>(entry.key(), bits);
    Line<K>(job.values, line).set(j, known ? bits : Line<K>(job.x, line).get(position));
  }

  __device__ void report_rank(int64_t line, int64_t j, K key) const {
    const K bits =
        floats ? element_with_key<true>(job.codec, key) : element_with_key<false>(job.codec, key);
    Line<K>(job.values, line).set(j, bits);
  }
};

void launch_block_sort(const Gpu& gpu, int64_t lines, const SortJob& job, const Operand& ranks) {
  const int64_t tile_lines = bitonic_tile_items >> bits_to_number(job.length);
  const Operand& result = job.indices.data ? job.indices : job.mask.data ? job.mask : job.values;
  const CellOrder reads(job.x, tile_lines, job.length);
  const CellOrder writes(result, std::min(tile_lines, lines), job.kept);
  with_bits(job.x.as, [&]<class K>(K) {
    launch(gpu, ceil_div(lines, tile_lines),
           SortInBlock<K>{job, ranks, lines, is_float(job.x.as), reads, writes});
  });
}

}  // namespace

int64_t longest_block_sort(const Gpu& gpu) {
  // Less when limits are shrunken, so that tests reach the other methods with small arrays.
  return std::min<int64_t>(bitonic_tile_items, gpu.limits().piece_bytes / 4);
}

void sort_in_blocks(const Gpu& gpu, int64_t lines, const SortJob& job) {
  launch_block_sort(gpu, lines, job, {});
}

void select_in_blocks(const Gpu& gpu, int64_t lines, const SortJob& job, const Operand& ranks) {
  launch_block_sort(gpu, lines, job, ranks);
}

}  // namespace lx::cuda
