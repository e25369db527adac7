#include "io/formats.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/hdf5/hdf5.h"
#include "io/netcdf3.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/params.h"
#include "io/paths.h"
#include "io/plink.h"
#include "io/safetensors.h"
#include "io/text/table.h"
#include "io/zarr/zarr.h"

namespace lx::io {

using enum Format::Trait;

constexpr Format npy_format{".npy", ".npy ", maps_for_writing, open_npy, write_npy};
constexpr Format npz_format{".npz", ".npz ", holds_names | compresses, open_npz, write_npz};
constexpr Format safetensors_format{"safetensors", ".safetensors ",
                                    holds_names | maps_for_writing | has_metadata, open_safetensors,
                                    write_safetensors};

namespace {

constexpr Format params_format{".params", ".params ", maps_for_writing, open_params, nullptr};
constexpr Format text_format{"text", ".csv .tsv .csv.gz .tsv.gz ", is_text, open_table,
                             write_table};

constexpr int chunked = holds_names | compresses | has_chunks;
constexpr Format zarr_format{"Zarr", ".zarr ", chunked, open_zarr, write_zarr};
constexpr Format hdf5_format{"HDF5", ".h5 .hdf5 ", chunked, open_hdf5, write_hdf5};
constexpr Format netcdf_format{"NetCDF", ".nc .nc3 .nc4 ", 0, open_netcdf3, nullptr};
constexpr Format plink_format{"PLINK", ".bed ", 0, open_plink, nullptr};

constexpr std::array formats{&npy_format,    &npz_format,    &safetensors_format,
                             &params_format, &text_format,   &zarr_format,
                             &hdf5_format,   &netcdf_format, &plink_format};

const Format* format_named_by(const std::string& path) {
  for (const Format* format : formats) {
    for (std::string_view rest = format->endings; !rest.empty();) {
      const std::string_view ending = rest.substr(0, rest.find(' '));
      if (has_ending(path, ending)) return format;
      rest.remove_prefix(ending.size() + 1);
    }
  }
  return nullptr;
}

}  // namespace

const Format& format_of_file(const std::string& path, const LoadOptions& options) {
  std::error_code absent;
  if (is_zarr(path) || (has_ending(path, ".zarr") && std::filesystem::is_directory(path, absent)))
    return zarr_format;
  if (is_zarr_metadata(path))
    fail(Status::format_error, "it is the metadata of a Zarr; load its folder");
  const File file(path, O_RDONLY);
  std::string start(std::min<int64_t>(file.size(), 512), '\0');
  file.read(0, std::as_writable_bytes(std::span(start)));
  if (start.starts_with(npy_magic)) return npy_format;
  // Before the others, whose magic numbers are also possible lengths of its header.
  if (starts_like_safetensors(start)) return safetensors_format;
  if (starts_like_zip(start)) return npz_format;
  if (start.starts_with(params_magic)) return params_format;
  if (starts_like_netcdf3(start)) return netcdf_format;
  if (start.starts_with(plink_magic)) return plink_format;
  if (is_hdf5(file)) return hdf5_format;
  // Text has no magic number, so it is not what a damaged file of another format is taken for.
  const Format* named = options.text.first_given() ? nullptr : format_named_by(path);
  if (named == &plink_format) return plink_format;
  if ((!named || named == &text_format) && starts_like_table(start)) return text_format;
  fail(Status::format_error,
       "it is not a .npy, .npz, safetensors, HDF5, NetCDF, PLINK, .params or text file: it ",
       start.empty() ? "is empty" : "starts with " + excerpt(start.substr(0, 24)));
}

const Format& format_to_write(const std::string& path, const Format* otherwise) {
  check_not_url(path);
  const Format* named = format_named_by(path);
  if (named && named->write) return *named;
  if (!named && ending_of(path).empty() && is_zarr(std::filesystem::path(path).parent_path())) {
    fail(Status::unsupported, "'", path,
         "' is inside a Zarr, which is only written whole; pass all its arrays to save_all");
  }
  if (!named && !has_foreign_ending(path)) return *otherwise;
  fail(Status::unsupported, "'", path, "' ends in ", ending_of(path), ", a format that is ",
       named ? "read but " : "",
       "not written; use .npy, .npz, .safetensors, .zarr, .h5, .csv or .tsv");
}

}  // namespace lx::io
