// Insertion and removal, in one read and one write. Both see the longer array as the shorter one
// with holes. A tile of the longer array finds its holes by binary search, and copies the runs
// between them.
#include <cstring>
#include <tuple>

#include "backend/splice_offsets.h"
#include "cpu/backend.h"
#include "cpu/for_each_tile.h"
#include "cpu/kernels/compress.h"
#include "cpu/tile_io.h"

namespace lx::cpu {
namespace {

/// The positions of the shorter array that go with `positions` of the longer.
Span without(Span positions, Span holes) {
  return {positions.first - holes.first, positions.count - holes.count};
}

/// Calls `run(row in the longer tile, row in the shorter, rows)` for the runs between the holes.
template <class Run>
void for_each_run(const SpliceOffsets holes, Span positions, Span inside, const Run& run) {
  int64_t row = 0;
  for (int64_t j = 0; j < inside.count; ++j) {
    const int64_t hole = holes[inside.first + j] - positions.first;
    run(row, row - j, hole - row);
    row = hole + 1;
  }
  run(row, row - inside.count, positions.count - row);
}

template <class K>
void copy_rows(const Block& from, int64_t from_row, const Block& to, int64_t to_row, int64_t rows) {
  if (from.is_packed() && to.is_packed()) {
    std::memcpy(to.row<K>(to_row), from.row<K>(from_row), rows * to.columns * sizeof(K));
    return;
  }
  for (int64_t r = 0; r < rows; ++r)
    std::copy_n(from.row<K>(from_row + r), to.columns, to.row<K>(to_row + r));
}

template <class K>
void spread(const SpliceOffsets& holes, Span positions, Span inside, const Block kept,
            const Block added, const Block out) {
  for_each_run(holes, positions, inside, [&](int64_t long_at, int64_t short_at, int64_t rows) {
    copy_rows<K>(kept, short_at, out, long_at, rows);
  });
  for (int64_t j = 0; j < inside.count; ++j) {
    const int64_t row = holes[inside.first + j] - positions.first;
    if (out.columns == 1) {
      *out.row<K>(row) = *added.row<K>(j);
    } else {
      copy_rows<K>(added, j, out, row, 1);
    }
  }
}

template <class K>
void squeeze(const SpliceOffsets& holes, Span positions, Span inside, const Block all,
             const Block out) {
  for_each_run(holes, positions, inside, [&](int64_t long_at, int64_t short_at, int64_t rows) {
    copy_rows<K>(all, long_at, out, short_at, rows);
  });
}

/// Below this length, a run costs more in mispredicted branches than a mask does.
constexpr int64_t short_run = 128;

void mask_out(const SpliceOffsets holes, Span positions, Span inside, Bool* mask) {
  std::fill_n(mask, positions.count, Bool{1});
  for (int64_t j = inside.first; j < inside.end(); ++j) mask[holes[j] - positions.first] = Bool{0};
}

}  // namespace

void CpuBackend::insert(const Lines& x, const SortedPositions& before, const Lines& values,
                        const Lines& out) const {
  const DType dtype = out.dtype();
  const LineTiling tiling = LineTiling::across(out, out.length(), item_bytes(dtype));
  const Grid source = tiling.grid(x);
  const Grid additions = tiling.grid(values);
  const Grid target = tiling.grid(out);
  const SpliceOffsets holes(before, 1);
  for_each_tile(
      tiling, out, x,
      [&](Arena& arena) {
        return std::tuple{Reader(arena, source, dtype, tiling.tile_size()),
                          Reader(arena, additions, dtype, tiling.tile_size()),
                          Writer(arena, target, dtype, tiling.tile_size())};
      },
      [&](const LaneGroup& group, Span positions, auto& worker) {
        auto& [old_reader, new_reader, writer] = worker;
        const Span inside = holes.within(positions);
        const Block kept = old_reader.read(tiling.tile(group, without(positions, inside)));
        if (inside.count == 0) return writer.write(tiling.tile(group, positions), kept);
        const Block added = new_reader.read(tiling.tile(group, inside));
        writer.produce(tiling.tile(group, positions), [&](const Block& block) {
          with_bits(dtype,
                    [&]<class K>(K) { spread<K>(holes, positions, inside, kept, added, block); });
        });
      });
}

void CpuBackend::remove(const Lines& x, const SortedPositions& positions, const Lines& out) const {
  const DType dtype = out.dtype();
  const LineTiling tiling = LineTiling::across(x, x.length(), item_bytes(dtype));
  const Grid source = tiling.grid(x);
  const Grid target = tiling.grid(out);
  const SpliceOffsets holes(positions, 0);
  const CompressKernel compress = compress_kernel(dtype);
  for_each_tile(
      tiling, x, out,
      [&](Arena& arena) {
        return std::tuple{Reader(arena, source, dtype, tiling.tile_size()),
                          Writer(arena, target, dtype, tiling.tile_size()),
                          arena.take<Bool>(tiling.tile_length()),
                          arena.take<std::byte>(tiling.tile_length() * item_bytes(dtype))};
      },
      [&](const LaneGroup& group, Span part, auto& worker) {
        auto& [reader, writer, mask, kept] = worker;
        const Span inside = holes.within(part);
        if (inside.count == part.count) return;
        const Block all = reader.read(tiling.tile(group, part));
        const Tile tile = tiling.tile(group, without(part, inside));
        if (inside.count == 0) return writer.write(tile, all);
        if (all.columns == 1 && inside.count * short_run > part.count) {
          mask_out(holes, part, inside, mask);
          compress(mask, all.data, part.count, kept);
          return writer.write(tile, Block::packed(kept, tile));
        }
        writer.produce(tile, [&](const Block& block) {
          with_bits(dtype, [&]<class K>(K) { squeeze<K>(holes, part, inside, all, block); });
        });
      });
}

}  // namespace lx::cpu
