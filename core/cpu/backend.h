#pragma once

#include "backend/backend.h"

namespace lx::cpu {

/// Each primitive is defined in the file of its name, or of its inverse's. Callers get the
/// subclass in chunkwise/, which cuts stored arrays into parts first.
class CpuBackend : public Backend {
 public:
  bool reaches(const void* /*data*/) const override { return true; }
  DeviceFacts describe() const override;
  void synchronize() const override {}
  bool try_synchronize_all_streams() const noexcept override { return true; }
  void* stream() const override { return nullptr; }
  void precede(void* other_stream) const override;
  void transfer(const Array& x, const Array& out) const override { copy(x, out); }
  Memory allocate(int64_t bytes, Contents contents) const override;
  void generate(const Generator& generator, const Array& out) const override;
  void copy(const Array& x, const Array& out) const override;
  void map(MapOp op, std::span<const MapInput> inputs, const Array& out) const override;
  void reduce(const Reduction& reduction, const Lines& x, Missing missing,
              const Array& out) const override;
  void scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const override;
  void rolling(const Reduction& reduction, const Lines& x, Missing missing,
               std::optional<int64_t> window, const Lines& out) const override;
  void softmax(const Lines& x, bool logarithm, const Lines& out) const override;
  void matmul(const Lines& rows, const Lines& columns, const Array& out) const override;
  void topk(const Lines& x, const KeyCodec& codec, const Lines& values,
            const Lines& indices) const override;
  void topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                 const Lines& mask) const override;
  void sort(const Lines& x, const KeyCodec& codec, const Lines* values,
            const Lines* indices) const override;
  void nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
           const Lines& out) const override;
  void search(const Lines& sorted, const Lines& values, bool after_equals,
              const Lines& out) const override;
  void histogram(const Array& x, const Bins& bins, const Array* weights,
                 const Array& out) const override;
  void reduce_by(const Reduction& reduction, const Lines& x, const Array& keys, Missing missing,
                 const Lines& out) const override;
  void reduce_segments(const Reduction& reduction, const Lines& x, const Array& offsets,
                       Missing missing, const Lines& out) const override;
  void add_short_ranges(ScatterOp op, const Array& starts, const Array& ends, const Array& values,
                        const Array& x) const override;
  void gather(const Lines& x, const Array& indices, const Lines& out) const override;
  void scatter(ScatterOp op, const Lines& values, const Array& indices,
               const Lines& x) const override;
  void gather_each(const Lines& x, const Lines& indices, const Lines& out) const override;
  void scatter_each(ScatterOp op, const Lines& values, const Lines& indices,
                    const Lines& x) const override;
  void compact(const Lines& x, const Array& mask, LinesFor out) const override;
  void expand(LinesFor values, const Array& mask, const Lines& x) const override;
  void locate(const Array& x, LinesFor out) const override;
  void insert(const Lines& x, const SortedPositions& before, const Lines& values,
              const Lines& out) const override;
  void remove(const Lines& x, const SortedPositions& positions, const Lines& out) const override;
  void repeat(const Lines& x, int64_t first, const Array& ends, const Lines& out) const override;
};

}  // namespace lx::cpu
