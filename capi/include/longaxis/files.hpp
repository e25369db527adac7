// Loading, mapping and saving. <longaxis_files.h> documents each call under its C name.
#ifndef LONGAXIS_FILES_HPP
#define LONGAXIS_FILES_HPP

#include <longaxis/file_options.hpp>
#include <longaxis/invoke.hpp>

namespace lx {
inline namespace v1 {
namespace detail {

inline Dims to_dims(lx_dims dims) { return std::vector(dims.items, dims.items + dims.count); }

}  // namespace detail

inline Array load(const std::string& path, const LoadOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  return Array::adopt(detail::result_of<lx_array>(lx_load, c_form(path), &given));
}

inline Array load_raw(const std::string& path, DType dtype, const LoadRawOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  return Array::adopt(
      detail::result_of<lx_array>(lx_load_raw, c_form(path), c_form(dtype), &given));
}

inline std::vector<Member> load_all(const std::string& path, const LoadAllOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  detail::Owned<lx_member*, lx_free_members> found;
  const auto count = detail::result_of<int64_t>(lx_load_all, c_form(path), &given, &found.list);
  const std::vector<Array> arrays =
      detail::adopt_all(count, [&](int64_t i) { return found.list[i].array; });
  std::vector<Member> members;
  members.reserve(arrays.size());
  for (size_t i = 0; i < arrays.size(); ++i) members.push_back({found.list[i].name, arrays[i]});
  return members;
}

inline std::vector<MemberInfo> members(const std::string& path,
                                       const MembersOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  detail::Owned<lx_member_info*, lx_free_member_infos> found;
  const auto count = detail::result_of<int64_t>(lx_members, c_form(path), &given, &found.list);
  std::vector<MemberInfo> infos(static_cast<size_t>(count));
  for (size_t i = 0; i < infos.size(); ++i) {
    const lx_member_info& each = found.list[i];
    infos[i].name = each.name;
    if (each.refusal) {
      infos[i].refusal = each.refusal;
      continue;
    }
    infos[i].dtype = static_cast<DType>(each.dtype);
    infos[i].shape = detail::to_dims(each.shape);
    if (each.chunks.count != LX_NONE) infos[i].chunks = detail::to_dims(each.chunks);
    infos[i].missing = {Scalar(each.missing.code), each.missing.logical};
  }
  return infos;
}

inline std::vector<std::string> load_labels(const std::string& path, int64_t axis,
                                            const LoadLabelsOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  detail::Owned<lx_texts, lx_free_texts> labels;
  check(lx_load_labels(c_form(path), axis, &given, &labels.list));
  return {labels.list.items, labels.list.items + labels.list.count};
}

inline Metadata load_metadata(const std::string& path) {
  detail::Owned<lx_metadata, lx_free_metadata> found;
  check(lx_load_metadata(detail::CForms()(path), &found.list));
  Metadata metadata;
  for (int64_t i = 0; i < found.list.count; ++i)
    metadata.emplace_back(found.list.items[i].key, found.list.items[i].value);
  return metadata;
}

inline void save(const std::string& path, const Array& x, const SaveOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  check(lx_save(c_form(path), x.handle(), &given));
}

inline void save_all(const std::string& path, const std::vector<Member>& members,
                     const SaveAllOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  std::vector<lx_member> list;
  list.reserve(members.size());
  for (const auto& [name, x] : members) list.push_back({c_form(name), x.handle()});
  check(lx_save_all(c_form(path), list.data(), static_cast<lx_dim_t>(list.size()), &given));
}

inline Array create_file(const std::string& path, const Dims& shape,
                         const CreateFileOptions& options = {}) {
  detail::CForms c_form;
  const auto given = options.to_c(c_form);
  return Array::adopt(
      detail::result_of<lx_array>(lx_create_file, c_form(path), shape.to_c(), &given));
}

inline void flush(const Array& x) { check(lx_flush(x.handle())); }

}  // namespace v1
}  // namespace lx

#endif
