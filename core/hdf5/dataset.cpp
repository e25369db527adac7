#include "hdf5/dataset.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace lx::io::hdf5 {
namespace {

constexpr size_t most_attribute_bytes = 1 << 16;

std::string text_of(hid_t attribute, hid_t type) {
  if (checked(H5Tis_variable_str(type)) > 0) {
    char* held = nullptr;
    checked(H5Aread(attribute, type, static_cast<void*>(&held)));
    const std::unique_ptr<char, decltype([](char* each) { H5free_memory(each); })> text(held);
    return held ? held : "";
  }
  if (H5Tget_size(type) > most_attribute_bytes) return {};
  std::vector<char> text(H5Tget_size(type) + 1);
  checked(H5Aread(attribute, type, text.data()));
  return text.data();
}

std::vector<Scalar> numbers_of(hid_t attribute, DType dtype, int64_t count) {
  return with_bits(dtype, [&]<class K>(K) {
    std::vector<K> elements(count);
    checked(H5Aread(attribute, type_of(dtype), elements.data()));
    std::vector<Scalar> numbers;
    numbers.reserve(count);
    for (const K bits : elements) numbers.push_back(Scalar::of_bits(bits, dtype));
    return numbers;
  });
}

std::optional<Attribute> attribute_of(hid_t dataset, const char* name) {
  if (checked(H5Aexists(dataset, name)) == 0) return std::nullopt;
  const Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  const int64_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING && count == 1) return Attribute{.text = text_of(attribute, type)};
  if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || count < 1 || count > max_attribute_numbers)
    return Attribute{};
  const DType dtype = element_type(type).dtype;
  return Attribute{numbers_of(attribute, dtype, count), dtype};
}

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
  OpenDataset(Handle dataset, std::shared_ptr<const void> file, bool is_in_file,
              bool follows_external)
      : file_(std::move(file)), id_(std::move(dataset)), type_(H5Dget_type(id_)) {
    const Handle creation(H5Dget_create_plist(id_));
    const H5D_layout_t layout = checked(H5Pget_layout(creation));
    const bool is_external = checked(H5Pget_external_count(creation)) > 0;
    // Before its shape is asked for, which may open the files that a virtual one is made of.
    if (is_external && !follows_external) refuse_external("has external storage");
    if (layout == H5D_VIRTUAL && !follows_external) refuse_external("is virtual");

    const auto [dtype, big_endian, is_plain] = element_type(type_);
    if (!is_plain) type_ = type_of(dtype);
    description.stored = {.dtype = dtype, .shape = shape(), .big_endian = big_endian};
    if (layout == H5D_CHUNKED) take_chunks(creation, is_plain);
    if (layout == H5D_CONTIGUOUS && is_plain && is_in_file && !is_external) take_offset();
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
  Dims shape() const {
    const Handle space(H5Dget_space(id_));
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
      fail(Status::unsupported, "it has no shape: its dataspace is null");
    Extents extents(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
    return dims_of(extents);
  }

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

std::shared_ptr<const Dataset> open_dataset(Handle dataset, std::shared_ptr<const void> file,
                                            bool is_in_file, bool follows_external) {
  const std::optional<Attribute> name = attribute_of(dataset, "NAME");
  if (name && name->text.starts_with("This is a netCDF dimension but not a netCDF variable"))
    return nullptr;
  return std::make_shared<OpenDataset>(std::move(dataset), std::move(file), is_in_file,
                                       follows_external);
}

void refuse_external(const char* what) {
  fail(Status::unsupported, "it ", what,
       ", and so may be in any other file; pass follow_external to read it");
}

}  // namespace lx::io::hdf5
