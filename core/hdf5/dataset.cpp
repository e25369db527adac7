#include "hdf5/dataset.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "hdf5/attributes.h"

namespace lx::io::hdf5 {
namespace {

/// By the numbers that the HDF Group has registered.
std::optional<Codec::Kind> codec_of(H5Z_filter_t filter) {
  using enum Codec::Kind;
  switch (filter) {
    case H5Z_FILTER_DEFLATE:
      return zlib;
    case H5Z_FILTER_SHUFFLE:
      return shuffle;
    case H5Z_FILTER_FLETCHER32:
      return fletcher32;
    case 32000:
      return lzf;
    case 32001:
      return blosc;
    case 32015:
      return zstd;
    default:
      return std::nullopt;
  }
}

class OpenDataset final : public Dataset {
 public:
  OpenDataset(Handle dataset, const Origin& origin)
      : file_(origin.file), id_(std::move(dataset)), type_(H5Dget_type(id_)) {
    const Handle creation(H5Dget_create_plist(id_));
    const H5D_layout_t layout = checked(H5Pget_layout(creation));
    const bool is_external = checked(H5Pget_external_count(creation)) > 0;
    // Before its shape is asked for, which may open the files that a virtual one is made of.
    if (is_external && !origin.follows_external) refuse_external("has external storage");
    if (layout == H5D_VIRTUAL && !origin.follows_external) refuse_external("is virtual");

    const auto [dtype, big_endian, is_plain] = element_type(type_);
    if (!is_plain) type_ = type_of(dtype);
    description.written_shape = shape_of(id_);
    description.is_netcdf = origin.dimensions != nullptr;
    description.stored = {.dtype = dtype,
                          .shape = origin.dimensions && origin.is_in_file
                                       ? origin.dimensions->shape_of_variable(id_)
                                       : description.written_shape,
                          .big_endian = big_endian};
    if (layout == H5D_CHUNKED) take_chunks(creation, is_plain);
    if (layout == H5D_CONTIGUOUS && is_plain && origin.is_in_file && !is_external) take_offset();
    if (uint64_t bits = 0; H5Pget_fill_value(creation, type_of(dtype), &bits) >= 0)
      description.fill = Scalar::of_bits(bits, dtype);
    for (const char* name : value_attributes) {
      if (std::optional<Attribute> attribute = attribute_of(id_, name))
        description.attributes[name] = std::move(*attribute);
    }
  }

  int64_t raw_bytes(const Dims& start) const override {
    const LibraryLock lock;
    hsize_t bytes = 0;
    const bool is_there = H5Dget_chunk_storage_size(id_, extents_of(start).data(), &bytes) >= 0;
    return is_there ? static_cast<int64_t>(std::min<hsize_t>(bytes, INT64_MAX)) : 0;
  }

  uint32_t read_raw(const Dims& start, std::span<std::byte> to) const override {
    const LibraryLock lock;
    uint32_t passed_over = 0;
#if H5_VERS_MAJOR >= 2
    size_t room = to.size();
    checked(
        H5Dread_chunk2(id_, H5P_DEFAULT, extents_of(start).data(), &passed_over, to.data(), &room));
#else
    checked(H5Dread_chunk(id_, H5P_DEFAULT, extents_of(start).data(), &passed_over, to.data()));
#endif
    return passed_over;
  }

  void read(const Box& box, const Dims& room, std::byte* to) const override {
    const LibraryLock lock;
    const Handle in_file(H5Dget_space(id_));
    const Handle in_memory = space_of(room);
    const auto select = [&](hid_t space, const Dims& start) {
      if (start.empty()) return;
      checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, extents_of(start).data(), nullptr,
                                  extents_of(box.shape).data(), nullptr));
    };
    select(in_file, box.start);
    select(in_memory, Box::whole(room).start);
    checked(H5Dread(id_, type_, in_memory, in_file, H5P_DEFAULT, to));
  }

 private:
  void take_offset() {
    H5D_space_status_t status{};
    checked(H5Dget_space_status(id_, &status));
    const haddr_t offset = H5Dget_offset(id_);
    description.is_flat = status == H5D_SPACE_STATUS_ALLOCATED && offset <= INT64_MAX;
    if (description.is_flat) description.stored.offset = static_cast<int64_t>(offset);
  }

  void take_chunks(hid_t creation, bool is_plain) {
    Extents extents(max_rank);
    extents.resize(checked(H5Pget_chunk(creation, max_rank, extents.data())));
    description.chunk_shape = dims_of(extents);
    unsigned options = 0;
    checked(H5Pget_chunk_opts(creation, &options));

    Codecs codecs;
    std::string unavailable;
    const int count = checked(H5Pget_nfilters(creation));
    for (int place = 0; place < count; ++place) {
      unsigned width = 1;
      size_t parameters = 1;
      std::array<char, 32> name{};
      const H5Z_filter_t filter = checked(H5Pget_filter2(
          creation, place, nullptr, &parameters, &width, name.size() - 1, name.data(), nullptr));
      const std::optional<Codec::Kind> kind = codec_of(filter);
      if (kind) codecs.push_back({*kind, std::max(width, 1U)});
      if ((!kind || unavailable.empty()) && H5Zfilter_avail(filter) <= 0)
        unavailable = to_text(filter) + " (" +
                      printable(name.data()).substr(0, std::strcspn(name.data(), ";")) + ")";
    }
    if (is_plain && options == 0 && std::ssize(codecs) == count) {
      description.codecs = std::move(codecs);
    } else if (!unavailable.empty()) {
      fail(Status::unsupported, "it needs the filter ", unavailable,
           ", which libhdf5 lacks; HDF5_PLUGIN_PATH can name a folder that has it");
    }
  }

  std::shared_ptr<const void> file_;
  Handle id_;
  /// That in which libhdf5 gives its elements.
  Handle type_;
};

}  // namespace

std::shared_ptr<const Dataset> open_dataset(Handle dataset, const Origin& origin) {
  return std::make_shared<OpenDataset>(std::move(dataset), origin);
}

void refuse_external(const char* what) {
  fail(Status::unsupported, "it ", what,
       ", and so may be in any other file; pass follow_external to read it");
}

}  // namespace lx::io::hdf5
