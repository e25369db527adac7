#include "io/chunked/chunk_writer.h"
#include "io/hdf5/hdf5.h"
#include "io/hdf5/plugin.h"

namespace lx::io {
namespace {

/// libhdf5 does not recover from a failed write, so there must be room for what it still holds.
constexpr int64_t hdf5_metadata_bytes = 4 << 20;

Codecs deflating(const Array& x) {
  return {{Codec::Kind::shuffle, x.item_bytes()}, {Codec::Kind::zlib}};
}

void check_room(AtomicFile& file, const SaveRequest& request) {
  if (request.options.compress && !request.arrays.empty()) {
    file.leave_room();
    return check_room_for_chunks(request, deflating(request.arrays.front().array),
                                 file.file().room());
  }
  int64_t bytes = hdf5_metadata_bytes;
  for (const NamedArray& each : request.arrays) bytes += each.array.bytes();
  file.expect_size(bytes);
}

}  // namespace

void write_hdf5(const SaveRequest& request) {
  const std::vector<ChunkGrid> grids = plan_chunks(request);
  const hdf5::Plugin& plugin = hdf5::plugin();
  const auto write = [&](AtomicFile& file) {
    check_room(file, request);
    file.expect_append(hdf5_metadata_bytes);
    const std::unique_ptr<hdf5::Writer> writer = plugin.create(file.draft_name());
    for (size_t each = 0; const auto& [name, x] : request.arrays) {
      const ChunkGrid& grid = grids[each++];
      const bool is_deflated = request.options.compress && x.rank() > 0;
      file.expect_append(hdf5_metadata_bytes);
      writer->add(name, grid, is_deflated, x.missing);
      write_chunks(x, grid, is_deflated ? deflating(x) : Codecs(), /*omits_zeros=*/false,
                   [&](const Dims& position, std::span<const std::byte> encoded) {
                     file.expect_append(std::ssize(encoded) + hdf5_metadata_bytes);
                     writer->write_chunk(grid.start_of(position), encoded);
                   });
    }
    writer->close();
  };
  try {
    request.write_file(write, /*is_named=*/true);
  } catch (const hdf5::Failure& failure) {
    fail(Status::io_error, "cannot write '", request.path, "': ", failure.what());
  }
}

}  // namespace lx::io
