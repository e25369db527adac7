// The primitives on stored arrays, and on what is computed from them. Each runs the ordinary driver
// on the boxes of a ChunkWalk, and joins their results. Any other operand goes straight to it.
#pragma once

#include "cpu/backend.h"
#include "source/chunk_walk.h"
#include "source/deferred.h"
#include "source/in_order.h"

namespace lx::cpu {

/// Reductions are not here, since they join states and not results: see chunkwise/fold.h.
class ChunkwiseBackend final : public CpuBackend {
 public:
  // maps.cpp: each element stands alone
  void copy(const Array& x, const Array& out) const override;
  void map(MapOp op, std::span<const MapInput> inputs, const Array& out) const override;
  void histogram(const Array& x, const Bins& bins, const Array* weights,
                 const Array& out) const override;
  void search(const Lines& sorted, const Lines& values, bool after_equals,
              const Lines& out) const override;

  // lines.cpp: each line is needed whole, or in order
  void scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const override;
  void softmax(const Lines& x, bool logarithm, const Lines& out) const override;
  void topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                 const Lines& mask) const override;
  void sort(const Lines& x, const KeyCodec& codec, const Lines* values,
            const Lines* indices) const override;
  void nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
           const Lines& out) const override;
  void insert(const Lines& x, const SortedPositions& before, const Lines& values,
              const Lines& out) const override;
  void remove(const Lines& x, const SortedPositions& positions, const Lines& out) const override;
  void repeat(const Lines& x, int64_t first, const Array& ends, const Lines& out) const override;
  void scatter_each(ScatterOp op, const Lines& values, const Lines& indices,
                    const Lines& x) const override;

  // masks.cpp
  void compact(const Lines& x, const Array& mask, LinesFor out) const override;
  void expand(LinesFor values, const Array& mask, const Lines& x) const override;
  void locate(const Array& x, LinesFor out) const override;

  // Each in the file of its name
  void matmul(const Lines& rows, const Lines& columns, const Array& out) const override;
  void rolling(const Reduction& reduction, const Lines& x, Missing missing,
               std::optional<int64_t> window, const Lines& out) const override;
  void topk(const Lines& x, const KeyCodec& codec, const Lines& values,
            const Lines& indices) const override;
  void gather(const Lines& x, const Array& indices, const Lines& out) const override;
  void gather_each(const Lines& x, const Lines& indices, const Lines& out) const override;
};

using LinesVisitor = FunctionRef<void(const Box& batch, const Lines& lines)>;

/// Visits all of x as whole lines, each time those of a box of its batch shape.
void for_each_box_of_lines(const Lines& x, LinesVisitor visit);

}  // namespace lx::cpu
