#include <strings.h>

#include <algorithm>
#include <filesystem>

#include "cast.h"
#include "commands.h"
#include "meter.h"
#include "output.h"

namespace lx::cli {
namespace {

bool ends_in(std::string path, std::initializer_list<std::string_view> endings) {
  while (path.ends_with('/')) path.pop_back();
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return path.size() >= ending.size() &&
           strcasecmp(&path[path.size() - ending.size()], std::string(ending).c_str()) == 0;
  });
}

struct NamedInput {
  std::string name;
  Input input;
};

std::vector<NamedInput> open_members(Source source, const std::vector<std::string>& names) {
  std::vector<NamedInput> inputs;
  for (const std::string& name : names) {
    source.member = name;
    inputs.push_back({name.substr(name.starts_with('/') ? 1 : 0), Input(source)});
  }
  if (!names.empty()) return inputs;
  try {
    for (const auto& [name, x] : open_all(source)) inputs.push_back({name, Input(source, x)});
  } catch (const Unsupported& error) {
    throw Unsupported(error.what() + std::string("; name the arrays to convert with --member"));
  }
  return inputs;
}

OptionalTexts labels_along(const Input& input, int64_t axis) {
  const Dims shape = input.array().shape();
  const Selection& selection = input.selection();
  const bool is_line_of_table = shape.size() == 1 && selection.file_rank() == 2;
  if (is_line_of_table && axis == 1) {
    const int64_t other = 1 - selection.file_axis(0);
    if (input.has_labels(other)) return {input.label(other, selection.file_index({0})[other])};
  }
  if (axis >= std::ssize(shape)) return {};
  if (!input.has_labels(selection.file_axis(axis))) return {};
  std::vector<std::string> labels(shape[axis]);
  for (int64_t i = 0; i < shape[axis]; ++i)
    labels[i] = input.label(selection.file_axis(axis), selection.file_position(axis, i));
  return labels;
}

}  // namespace

void convert(const Source& source, const ConvertRequest& request, Style style) {
  const std::string& target = request.target;
  const auto refuse_to_overwrite = [&] {
    if (!request.force && exists(std::filesystem::symlink_status(target)))
      throw IoError("'" + target + "' exists; pass --force to replace it");
  };
  if (target == "-") throw InvalidArgument("OUT must be a file, and not standard output");
  refuse_to_overwrite();
  const std::vector<NamedInput> inputs = open_members(source, request.members);
  // One array is the whole of a Zarr, as its other readers expect.
  const bool keeps_names = ends_in(target, {".npz", ".safetensors", ".h5", ".hdf5"}) ||
                           (inputs.size() != 1 && ends_in(target, {".zarr"}));
  if (!keeps_names && inputs.size() != 1) {
    throw InvalidArgument("'" + target + "' can hold one array, and there are " +
                          std::to_string(inputs.size()) + "; name one with --member");
  }

  std::vector<Member> members;
  double bytes = 0;
  for (const auto& [name, input] : inputs) {
    const DType dtype = request.dtype.value_or(input.array().dtype());
    try {
      members.push_back({name, cast(input, dtype, request.lossy)});
    } catch (const Overflow& error) {
      throw Overflow((inputs.size() > 1 ? "in '" + name + "', " : "") + error.what());
    }
    bytes += bytes_of(members.back().array);
  }

  SaveOptions options{.compress = request.compress};
  if (!request.chunks.empty()) options.chunks = request.chunks;
  if (ends_in(target, {".safetensors"}) && source.reading == Reading())
    options.metadata = load_metadata(source.path);  // a cast leaves it behind
  if (ends_in(target, {".csv", ".tsv", ".csv.gz", ".tsv.gz"})) {
    options.row_names = labels_along(inputs[0].input, 0);
    options.column_names = labels_along(inputs[0].input, 1);
  }
  refuse_to_overwrite();  // the checks may have taken long
  Meter::watching("writing", bytes, [&] {
    if (!keeps_names) return save(target, members[0].array, options);
    save_all(target, members, {options.compress, options.metadata, options.chunks});
  });

  if (style == Style::text) return;
  std::vector<Cells> rows;
  rows.reserve(members.size());
  for (const auto& [name, x] : members)
    rows.push_back({text_cell(name), text_cell(name_of(x.dtype())), shape_cell(x.shape())});
  print_json({}, "members", Table::of({"name", "dtype", "shape"}, rows));
}

}  // namespace lx::cli
