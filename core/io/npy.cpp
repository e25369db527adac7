#include "io/npy.h"

#include <fcntl.h>

#include "exec/devices.h"
#include "exec/progress.h"
#include "exec/scratch.h"
#include "exec/settings.h"
#include "exec/threads.h"
#include "io/file.h"
#include "io/npy_header.h"
#include "ops/elements.h"

namespace lx::io {
namespace {

void reverse_each(std::span<std::byte> bytes, DType dtype) {
  with_bits(dtype, [&]<class K>(K) {
    for (size_t at = 0; at < bytes.size(); at += sizeof(K))
      std::ranges::reverse(bytes.subspan(at, sizeof(K)));
  });
}

Array read_data(const File& file, const NpyHeader& header) {
  Array x =
      allocate(header.shape, header.dtype, Device{}, axis_order(header.shape.size(), header.order));
  const Cuts chunks(x.bytes(), settings().chunk_bytes);
  expect_work(x.bytes());
  Team::for_work(x.bytes(), 1).run(chunks.count(), [&](int64_t index, int64_t /*worker*/) {
    const Span chunk = chunks[index];
    const std::span bytes(x.data() + chunk.first, chunk.count);
    file.read(header.data_offset + chunk.first, bytes);
    if (header.big_endian) reverse_each(bytes, header.dtype);
    checkpoint(chunk.count);
  });
  return x;
}

Array map_data(const File& file, const NpyHeader& header, bool writable) {
  if (header.big_endian) {
    fail(Status::unsupported, "'", file.path(),
         "' is big-endian, so it can be read but not mapped");
  }
  const int64_t bytes = header.data_offset + checked_bytes(header.shape, header.dtype);
  const auto storage = std::make_shared<StorageOf<Mapping>>(Device{}, file, bytes, writable);
  const Dims strides =
      contiguous_strides(header.shape, axis_order(header.shape.size(), header.order));
  return {storage,  storage->owner.data() + header.data_offset, header.dtype, header.shape, strides,
          !writable};
}

}  // namespace

Array load_npy(const std::string& path, LoadMode mode) {
  const bool writable = mode == LoadMode::map_writable;
  const File file(path, writable ? O_RDWR : O_RDONLY);
  const NpyHeader header = read_npy_header(file);
  return mode == LoadMode::copy ? read_data(file, header) : map_data(file, header, writable);
}

void save_npy(const std::string& path, const Array& x) {
  const bool by_column = x.is_contiguous(Order::column_major) && !x.is_contiguous(Order::row_major);
  const Order order = by_column ? Order::column_major : Order::row_major;
  const std::string header = npy_header_bytes(x.dtype(), x.shape(), order);
  const Cuts slabs(x.size(), 4 * settings().chunk_bytes / x.item_bytes());
  const Buffer<std::byte> buffer(slabs.size() * x.item_bytes());

  Replacement file(path);
  file.append(std::as_bytes(std::span(header)));
  const WorkEstimate estimate(x.size());
  for (const Span slab : slabs) {
    ops::read(x, order, slab.first, slab.count, buffer.data());
    file.append({buffer.data(), buffer.data() + slab.count * x.item_bytes()});
    poll();
  }
  file.commit();
}

}  // namespace lx::io
