#include "io/text/gzip.h"

#include <algorithm>

#include "runtime/progress.h"

namespace lx::io::text {
namespace {

constexpr int64_t fetched_bytes = 256 << 10;

/// Digits have few repeats to find, so higher levels take several times as long for little.
constexpr int compression_level = 1;
constexpr int64_t compressor_bytes = 200 << 10;

}  // namespace

GzipReader::GzipReader(const File& file)
    : file_(file), file_bytes_(file.size()), input_(fetched_bytes) {
  isal_inflate_init(state_.data());
}

void GzipReader::fetch() {
  poll();
  const int64_t start = position();
  const int64_t count = std::min(fetched_bytes, file_bytes_ - start);
  file_.read(start, std::as_writable_bytes(std::span(input_.data(), count)));
  fetched_ = start + count;
  state_[0].next_in = input_.data();
  state_[0].avail_in = narrow<uint32_t>(count);
}

bool GzipReader::start_member() {
  inflate_state& state = state_[0];
  // Tapes and some archivers pad a file with zeros.
  for (;; ++state.next_in, --state.avail_in) {
    // ISA-L forgets the flags of a header that comes in two parts.
    if (state.avail_in < fetched_bytes / 2 && fetched_ < file_bytes_) fetch();
    if (state.avail_in == 0) return false;
    if (*state.next_in != 0) break;
  }
  isal_inflate_reset(&state);
  state.crc_flag = ISAL_GZIP;
  return true;
}

int64_t GzipReader::read(std::span<char> to) {
  inflate_state& state = state_[0];
  state.next_out = reinterpret_cast<uint8_t*>(to.data());
  state.avail_out = narrow<uint32_t>(to.size());
  while (state.avail_out > 0 && (is_in_member_ || start_member())) {
    if (state.avail_in == 0) fetch();
    const int result = isal_inflate(&state);
    if (result == ISAL_INCORRECT_CHECKSUM)
      fail(Status::format_error, "its gzip data is damaged: a checksum does not match");
    if (result != ISAL_DECOMP_OK)
      fail(Status::format_error, "its gzip data is damaged near byte ", position());
    is_in_member_ = state.block_state != ISAL_BLOCK_FINISH;
    if (is_in_member_ && state.avail_out > 0 && position() == file_bytes_)
      fail(Status::format_error, "it is truncated: its gzip data ends at byte ", file_bytes_);
  }
  return std::ssize(to) - state.avail_out;
}

GzipCompressor::GzipCompressor()
    : compressor_(libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor),
      charge_(compressor_bytes) {
  if (!compressor_) throw std::bad_alloc();
}

int64_t GzipCompressor::bound(int64_t text_bytes) {
  return narrow<int64_t>(libdeflate_gzip_compress_bound(nullptr, text_bytes));
}

std::string_view GzipCompressor::compress(std::string_view text, char* to) const {
  return {to, libdeflate_gzip_compress(compressor_.get(), text.data(), text.size(), to,
                                       bound(std::ssize(text)))};
}

}  // namespace lx::io::text
