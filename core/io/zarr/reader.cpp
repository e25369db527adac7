// Each array and each group is a folder with a zarr.json, or in version 2 a .zarray or a .zgroup.
#include <algorithm>
#include <filesystem>

#include "io/zarr/source.h"
#include "io/zarr/zarr.h"
#include "runtime/progress.h"

namespace lx::io {
namespace zarr {
namespace {

class ZarrFolder final : public Container {
 public:
  ZarrFolder(const std::string& path, bool follows_links)
      : store_(std::make_shared<Store>(path, follows_links)) {}

  std::vector<Member> list() override {
    std::vector<Member> members;
    list_from("", members);
    if (members.empty() && !is_zarr(store_->path()))
      fail(Status::format_error, "it is a folder with no zarr.json, .zarray or .zgroup");
    return members;
  }

  std::optional<Member> find(const std::string& name) override {
    const std::string key = name.substr(name.starts_with('/') ? 1 : 0);
    if (key.empty()) return std::nullopt;
    const std::optional<Node> node = node_at(key);
    return node && node->is_array ? std::optional(member_at(key, *node)) : std::nullopt;
  }

  Array map(const Member& member) override {
    const auto& [key, metadata_name, metadata] = arrays_[member.entry];
    return conventions_of(metadata).applied_to(chunks_at(store_, key, metadata_name, metadata));
  }

 private:
  struct Node {
    const char* metadata_name;
    Json metadata;
    bool is_array;
  };

  struct Described {
    std::string key;
    const char* metadata_name;
    ArrayMetadata metadata;
  };

  static Conventions conventions_of(const ArrayMetadata& metadata) {
    return {metadata.grid.dtype, metadata.attributes, /*is_netcdf=*/false};
  }

  std::optional<Json> document_at(const std::string& key, std::string_view name) const {
    const std::unique_ptr<File> file = store_->open(joined(key, name));
    if (!file) return std::nullopt;
    return std::make_optional(read_document(*file, name == ".zattrs"));
  }

  std::optional<Node> node_at(const std::string& key) const {
    for (const char* name : metadata_names) {
      std::optional<Json> metadata = document_at(key, name);
      if (!metadata) continue;
      const bool is_group =
          std::string_view(name) == ".zgroup" || (*metadata)["node_type"].is("group");
      return Node{name, std::move(*metadata), !is_group};
    }
    return std::nullopt;
  }

  Member member_at(const std::string& key, const Node& node) {
    const std::string name = key.empty() ? unnamed(0) : key;
    return described_or_refused(name, [&] {
      ArrayMetadata metadata =
          std::string_view(node.metadata_name) == ".zarray"
              ? parse_version_2(node.metadata, document_at(key, ".zattrs").value_or(Json()))
              : parse_version_3(node.metadata);
      const Member member{name, conventions_of(metadata).described(metadata.grid.shape),
                          metadata.grid.chunk_shape, std::ssize(arrays_)};
      arrays_.push_back({key, node.metadata_name, std::move(metadata)});
      return member;
    });
  }

  void list_from(const std::string& key, std::vector<Member>& members) {
    check_member_count(++folders_seen_);
    if (std::ranges::count(key, '/') >= max_group_depth)
      fail(Status::unsupported, "its groups are nested more than ", max_group_depth, " deep");
    std::optional<Node> node;
    try {
      node = node_at(key);
    } catch (const Error& error) {
      if (key.empty()) throw;
      return members.push_back(described_or_refused(key, [&]() -> Member { throw Error(error); }));
    }
    if (!node && !key.empty()) return;  // some writers give the root no metadata
    if (node && node->is_array) return members.push_back(member_at(key, *node));
    for (const std::string& child : store_->children(key)) list_from(joined(key, child), members);
  }

  std::shared_ptr<const Store> store_;
  std::vector<Described> arrays_;
  int64_t folders_seen_ = 0;
};

}  // namespace
}  // namespace zarr

bool is_zarr(const std::string& path) {
  return std::ranges::any_of(zarr::metadata_names, [&](const char* name) {
    std::error_code absent;
    return !path.empty() && std::filesystem::exists(std::filesystem::path(path) / name, absent);
  });
}

bool is_zarr_metadata(const std::string& path) {
  return std::ranges::count(zarr::metadata_names, path.substr(path.rfind('/') + 1)) > 0;
}

std::unique_ptr<Container> open_zarr(const std::string& path, const LoadOptions& options) {
  return std::make_unique<zarr::ZarrFolder>(path, options.follow_external);
}

}  // namespace lx::io
