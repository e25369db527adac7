#include "hdf5/library.h"

namespace lx::io::hdf5 {
namespace {

void add_attribute(hid_t dataset, const char* name, DType dtype, uint64_t bits) {
  const Handle type = type_of(dtype);
  const Handle attribute(H5Acreate2(dataset, name, type, space_of({}), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, &bits));
}

class FileWriter final : public Writer {
 public:
  /// Nobody else knows of the file yet, so it needs no lock.
  explicit FileWriter(const std::string& path) {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_file_locking(access, false, true));
    file_ = Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  }

  void add(const std::string& name, const ChunkGrid& grid, bool is_deflated,
           const std::optional<MissingCode>& missing) override {
    const LibraryLock lock;
    close_dataset();
    const Handle link(H5Pcreate(H5P_LINK_CREATE));
    checked(H5Pset_create_intermediate_group(link, 1));
    checked(H5Pset_char_encoding(link, H5T_CSET_UTF8));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_obj_track_times(creation, false));
    if (!grid.shape.empty() && !grid.shape.contains(0)) {
      checked(H5Pset_chunk(creation, narrow<int>(grid.shape.size()),
                           extents_of(grid.chunk_shape).data()));
      if (is_deflated) checked(H5Pset_shuffle(creation));
      if (is_deflated) checked(H5Pset_deflate(creation, zlib_level));
    }
    type_ = type_of(grid.dtype);
    dataset_ = Handle(
        H5Dcreate2(file_, name.c_str(), type_, space_of(grid.shape), link, creation, H5P_DEFAULT));
    if (!missing) return;
    add_attribute(dataset_, "missing_value", grid.dtype,
                  missing->code.bits(grid.dtype, "the code"));
    if (missing->logical) add_attribute(dataset_, logical_attribute, DType::int8, 1);
  }

  void write_chunk(const Dims& start, std::span<const std::byte> encoded) override {
    const LibraryLock lock;
    checked(start.empty() ? H5Dwrite(dataset_, type_, H5S_ALL, H5S_ALL, H5P_DEFAULT, encoded.data())
                          : H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, extents_of(start).data(),
                                           encoded.size(), encoded.data()));
  }

  void close() override {
    const LibraryLock lock;
    close_dataset();
    checked(H5Fclose(file_.release()));
  }

 private:
  void close_dataset() {
    if (dataset_ >= 0) checked(H5Dclose(dataset_.release()));
  }

  Handle file_;
  Handle type_;
  Handle dataset_;
};

}  // namespace

std::unique_ptr<Writer> create_writer(const std::string& path) {
  const LibraryLock lock;
  return std::make_unique<FileWriter>(path);
}

}  // namespace lx::io::hdf5
