#include <set>

#include "hdf5/dataset.h"
#include "runtime/file_stamp.h"
#include "runtime/once.h"

namespace lx::io::hdf5 {
namespace {

/// libhdf5 shares what it knows of a file among all who open it. So those that were opened before
/// the file was rewritten are closed first, and their arrays refuse to be read in any case.
class OpenFile {
 public:
  OpenFile(const std::string& path, const struct stat& facts)
      : inode_(facts.st_dev, facts.st_ino), stamp_(facts) {
    for (OpenFile* other : all()) {
      if (other->inode_ == inode_ && other->stamp_ != stamp_) other->close();
    }
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_file_locking(access, true, /*ignore_when_disabled=*/true));
    id_ = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
    all().insert(this);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    const LibraryLock lock;
    all().erase(this);
  }

  hid_t id() const { return id_; }

 private:
  static std::set<OpenFile*> none() { return {}; }
  static std::set<OpenFile*>& all() { return once<none>(); }

  void close() {
    constexpr unsigned own_datasets = H5F_OBJ_DATASET | H5F_OBJ_LOCAL;
    for (hid_t dataset = 0; id_ >= 0 && H5Fget_obj_ids(id_, own_datasets, 1, &dataset) > 0;)
      checked(H5Dclose(dataset));
    id_ = {};
  }

  std::pair<dev_t, ino_t> inode_;
  FileStamp stamp_;
  Handle id_;
};

class FileReader final : public Reader {
 public:
  FileReader(const std::string& path, const struct stat& facts, bool follows_external)
      : file_(std::make_shared<OpenFile>(path, facts)), follows_external_(follows_external) {
    if (is_netcdf_file(file_->id())) dimensions_ = std::make_unique<DimensionLengths>();
  }

  /// A soft link is only another name, so it opens but is not listed.
  std::vector<std::string> names() const override {
    const LibraryLock lock;
    struct Found {
      std::vector<std::string> names;
      bool is_too_deep = false;
    } found;
    const auto take = [](hid_t /*group*/, const char* name, const H5L_info_t* link,
                         void* place) noexcept -> herr_t {
      auto& [names, is_too_deep] = *static_cast<Found*>(place);
      is_too_deep = std::ranges::count(std::string_view(name), '/') >= max_group_depth;
      try {
        if (link->type != H5L_TYPE_SOFT) names.emplace_back(name);
      } catch (const std::bad_alloc&) {
        return -1;
      }
      return is_too_deep || std::ssize(names) > max_members ? 1 : 0;
    };
    checked(H5Lvisit(file_->id(), H5_INDEX_NAME, H5_ITER_INC, take, &found));
    if (found.is_too_deep)
      fail(Status::unsupported, "its groups are nested more than ", max_group_depth, " deep");
    for (std::string& name : found.names) {
      const size_t own = name.rfind('/') + 1;
      if (dimensions_ && std::string_view(name).substr(own).starts_with(non_coordinate_prefix))
        name.erase(own, non_coordinate_prefix.size());
    }
    return std::move(found.names);
  }

  std::shared_ptr<const Dataset> open(const std::string& name) const override {
    const LibraryLock lock;
    std::shared_ptr<const Dataset> dataset = open_at(name);
    if (dataset || !dimensions_) return dataset;
    return open_at(std::string(name).insert(name.rfind('/') + 1, non_coordinate_prefix));
  }

 private:
  /// Whether a path has led to another file, and may.
  struct Crossing {
    bool is_allowed;
    bool is_met = false;

    static herr_t decide(const char*, const char*, const char*, const char*, unsigned*, hid_t,
                         void* own) {
      static_cast<Crossing*>(own)->is_met = true;
      return static_cast<Crossing*>(own)->is_allowed ? 0 : -1;
    }
  };

  std::shared_ptr<const Dataset> open_at(const std::string& name) const {
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    // Each chunk is asked for once.
    checked(H5Pset_chunk_cache(access, 0, 0, 1));
    Crossing crossing{follows_external_};
    checked(H5Pset_elink_cb(access, &Crossing::decide, &crossing));
    const hid_t object = H5Oopen(file_->id(), name.c_str(), access);
    if (object < 0 && crossing.is_met && !follows_external_) refuse_external("is an external link");
    if (object < 0 && !crossing.is_met && is_absence()) return nullptr;
    Handle dataset(object);
    if (H5Iget_type(dataset) != H5I_DATASET || is_only_a_dimension(dataset)) return nullptr;
    return open_dataset(std::move(dataset),
                        {file_, !crossing.is_met, follows_external_, dimensions_.get()});
  }

  std::shared_ptr<const OpenFile> file_;
  bool follows_external_;
  std::unique_ptr<DimensionLengths> dimensions_;
};

}  // namespace

std::unique_ptr<Reader> open_reader(const std::string& path, const struct stat& facts,
                                    bool follows_external) {
  const LibraryLock lock;
  return std::make_unique<FileReader>(path, facts, follows_external);
}

}  // namespace lx::io::hdf5
