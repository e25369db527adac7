#include "io/paths.h"

#include <algorithm>
#include <string_view>

#include "array/error.h"

namespace lx::io {
namespace {

/// Between spaces. Endings that promise no format, such as .bin, .dat and .tmp, are not here.
constexpr std::string_view foreign_endings =
    // text and tables
    " .tab .psv .txt .json .jsonl .ndjson .xml .yaml .yml .toml .html .md .mtx .libsvm"
    " .arff .xls .xlsx .ods .parquet .pq .arrow .feather .ipc .orc .avro .sqlite .db .duckdb"
    // arrays
    " .hdf .hdf4 .he5 .h5ad .loom .cdf .netcdf .n5 .b2nd .fits .fit"
    " .grib .grib2 .grb .nii .nrrd .mrc .dcm .root .asdf"
    // genomes
    " .bim .fam .pgen .bgen .vcf .bcf .gds"
    // other programs' own
    " .pt .pth .ckpt .onnx .pb .tflite .tfrecord .keras .gguf .msgpack .pkl .pickle .joblib .mat"
    " .rds .rda .rdata .qs .fst .jld .jld2 .dta .sav .sas7bdat"
    // archives, images and sound
    " .gz .bgz .bz2 .xz .lzma .zst .zstd .lz4 .zip .tar .tgz .7z"
    " .png .jpg .jpeg .gif .bmp .tif .tiff .webp .svg .pdf .wav .flac .mp3 .mp4 ";

// The C library's go by the host's locale.
char lowered(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
bool is_letter(char each) { return lowered(each) >= 'a' && lowered(each) <= 'z'; }

std::string last_part_lowered(std::string_view path) {
  path = path.substr(0, path.find_last_not_of('/') + 1);
  std::string part(path.substr(path.rfind('/') + 1));
  std::ranges::transform(part, part.begin(), lowered);
  return part;
}

}  // namespace

void check_not_url(const std::string& path) {
  const size_t end = path.find(":/");
  const auto fits_scheme = [](char each) {
    return is_letter(each) || std::string_view("0123456789+-.:").find(each) != std::string::npos;
  };
  if (end == std::string::npos || !is_letter(path[0]) ||
      !std::ranges::all_of(std::string_view(path).substr(0, end), fits_scheme))
    return;
  fail(Status::unsupported, "'", path, "' is a URL, and only local files can be used; for a ",
       "folder named '", path.substr(0, end + 1), "', start the path with './'");
}

std::string ending_of(std::string_view path) {
  const std::string part = last_part_lowered(path);
  return part.substr(std::min(part.rfind('.'), part.size()));
}

bool has_ending(std::string_view path, std::string_view ending) {
  return last_part_lowered(path).ends_with(ending);
}

bool has_foreign_ending(std::string_view path) {
  const std::string ending = ending_of(path);
  return ending.find(' ') == std::string::npos &&
         foreign_endings.find(' ' + ending + ' ') != std::string_view::npos;
}

}  // namespace lx::io
