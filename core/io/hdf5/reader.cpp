#include "io/byte_order.h"
#include "io/chunked/strided_source.h"
#include "io/hdf5/hdf5.h"
#include "io/hdf5/plugin.h"
#include "runtime/progress.h"

namespace lx::io {
namespace hdf5 {
namespace {

ChunkGrid grid_of(const Description& description) {
  const auto& [dtype, shape, order, big_endian, offset, missing] = description.stored;
  if (!description.chunk_shape) return runs_of(dtype, shape);
  return {dtype, shape, *description.chunk_shape, axis_order(shape.size(), order)};
}

/// Before 2016, NetCDF-4 did not mark its files, but its default fill value betrays it.
Conventions conventions_of(const Description& description) {
  const DType dtype = description.stored.dtype;
  const std::optional<Scalar>& fill = description.fill;
  return {
      dtype, description.attributes,
      description.is_netcdf || (fill && fill->real() == Conventions::default_fill(dtype).real())};
}

uint64_t unwritten_bits(const Description& description) {
  if (!description.is_netcdf) return 0;
  const DType dtype = description.stored.dtype;
  const auto given = description.attributes.find("_FillValue");
  const bool is_given = given != description.attributes.end() && given->second.dtype == dtype;
  const Scalar fill = is_given ? given->second.numbers.front() : Conventions::default_fill(dtype);
  return fill.fits(dtype) ? fill.bits(dtype, "_FillValue") : 0;
}

class DatasetSource final : public ChunkSource {
 public:
  DatasetSource(std::shared_ptr<const Dataset> dataset, std::shared_ptr<const WatchedFile> file,
                std::string called)
      : ChunkSource(grid_of(dataset->description), std::move(called)),
        dataset_(std::move(dataset)),
        file_(std::move(file)) {}

  void decode(const Dims& position, std::span<std::byte> to) const override {
    const Description& description = dataset_->description;
    const Dims start = grid.start_of(position);
    const Dims extents = grid.extents_at(position);
    Box written{start, extents};
    for (int64_t axis = 0; axis < start.size(); ++axis)
      written.shape[axis] =
          std::clamp<int64_t>(description.written_shape[axis] - start[axis], 0, extents[axis]);
    const bool is_raw = description.codecs && written.shape == extents;
    if (const int64_t bytes = is_raw ? dataset_->raw_bytes(start) : 0;
        description.codecs && bytes > 0) {
      decode_raw(*description.codecs, start, bytes, to);
    } else {
      // libhdf5 may leave what was never written as it is.
      fill_elements(to, grid.dtype, unwritten_bits(description));
      if (description.stored.big_endian) swap_bytes(to, grid.dtype);
      if (!written.shape.contains(0)) dataset_->read(written, grid.chunk_shape, to.data());
    }
    if (description.stored.big_endian) swap_bytes(to, grid.dtype);
  }

  void check_unchanged() const override { file_->check_unchanged(); }

 private:
  /// Only the reading holds libhdf5's lock.
  void decode_raw(const Codecs& codecs, const Dims& start, int64_t bytes,
                  std::span<std::byte> to) const {
    check_encoded_size(codecs, bytes, std::ssize(to));
    const CodecBuffer raw(bytes);
    const uint32_t passed_over = dataset_->read_raw(start, raw.bytes());
    Codecs applied;
    for (size_t place = 0; place < codecs.size(); ++place) {
      if ((passed_over >> place & 1) == 0) applied.push_back(codecs[place]);
    }
    io::decode(applied, raw.bytes(), to);
  }

  std::shared_ptr<const Dataset> dataset_;
  std::shared_ptr<const WatchedFile> file_;
};

class Hdf5File final : public Container {
 public:
  Hdf5File(const std::string& path, const LoadOptions& options)
      : file_(std::make_shared<WatchedFile>(path)),
        is_mapped_(options.mode != LoadMode::copy),
        reader_(plugin().open(path, file_->facts(), options.follow_external)) {
    struct stat opened{};
    if (stat(path.c_str(), &opened) != 0 || opened.st_ino != file_->facts().st_ino)
      WatchedFile::refuse_changed(path);
  }

  std::vector<Member> list() override {
    std::vector<Member> members;
    const std::vector<std::string> names = reader_->names();
    check_member_count(names.size());
    for (const std::string& name : names) {
      if (std::optional<Member> member = find(name)) members.push_back(std::move(*member));
      poll();
    }
    return members;
  }

  std::optional<Member> find(const std::string& name) override {
    if (name.empty()) return std::nullopt;
    bool is_dataset = true;
    Member member = described_or_refused(name, [&]() -> Member {
      const std::shared_ptr<const Dataset> dataset = reader_->open(name);
      is_dataset = dataset != nullptr;
      if (!dataset) return {};
      const Description& description = dataset->description;
      const StoredArray& stored = description.stored;
      grid_of(description).check();
      if (description.is_flat) stored.check_within(file_->size() - stored.offset);
      return {name, conventions_of(description).described(stored.shape), description.chunk_shape};
    });
    return is_dataset ? std::optional(std::move(member)) : std::nullopt;
  }

  Array map(const Member& member) override {
    const std::shared_ptr<const Dataset> dataset = reader_->open(member.name);
    if (!dataset) WatchedFile::refuse_changed(file_->path());
    const Description& description = dataset->description;
    const Conventions conventions = conventions_of(description);
    std::string name = member_in_file(member.name, file_->path());
    if (!description.is_flat)
      return conventions.applied_to(
          std::make_shared<DatasetSource>(dataset, file_, std::move(name)));
    StoredArray stored = description.stored;
    if (!is_mapped_ || stored.big_endian || conventions.change_values())
      return conventions.applied_to(strided_source(file_, stored, std::move(name)));
    if (!mapping_) mapping_ = std::make_shared<Mapping>(*file_, Mapping::Access::read);
    stored.dtype = member.stored.dtype;
    return stored.view(mapping_, /*read_only=*/true);
  }

 private:
  std::shared_ptr<const WatchedFile> file_;
  bool is_mapped_;
  std::unique_ptr<Reader> reader_;
  std::shared_ptr<Mapping> mapping_;
};

}  // namespace
}  // namespace hdf5

bool is_hdf5(const File& file) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  const int64_t last = file.size() - std::ssize(signature);
  std::string found(signature.size(), '\0');
  for (int64_t offset = 0; offset <= last;
       offset = std::max<int64_t>(512, saturating_product(offset, 2))) {
    file.read(offset, std::as_writable_bytes(std::span(found)));
    if (found == signature) return true;
  }
  return false;
}

std::unique_ptr<Container> open_hdf5(const std::string& path, const LoadOptions& options) {
  return std::make_unique<hdf5::Hdf5File>(path, options);
}

}  // namespace lx::io
