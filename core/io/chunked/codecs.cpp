#include "io/chunked/codecs.h"

#include <blosc.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <lzf.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <new>

#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

using enum Codec::Kind;
using Bytes = std::span<const std::byte>;
using Room = std::span<std::byte>;

bool is_checksum(const Codec& codec) { return codec.kind == crc32c || codec.kind == fletcher32; }

/// The most that these make of so many bytes. It is exact unless one compresses.
int64_t most_encoded(std::span<const Codec> codecs, int64_t bytes) {
  for (const Codec& codec : codecs) {
    if (codec.kind != shuffle) bytes += is_checksum(codec) ? checksum_bytes : bytes / 4 + 1024;
  }
  return bytes;
}

template <auto free, class T>
auto owned(T* object) {
  if (!object) throw std::bad_alloc();
  return std::unique_ptr<T, decltype([](T* each) { free(each); })>(object);
}

[[noreturn]] void refuse_damaged(const char* codec) {
  fail(Status::format_error, "its ", codec, " data is damaged");
}

[[noreturn]] void refuse_overflow(Room to) {
  fail(Status::format_error, "it inflates past its size of ", to.size(), " bytes");
}

// Each of these gives the number of bytes that it wrote.

size_t checked_zstd(size_t result, Room to) {
  if (!ZSTD_isError(result)) return result;
  if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) refuse_overflow(to);
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  refuse_damaged("zstd");
}

size_t from_zstd(Bytes from, Room to) {
  if (std::ssize(to) <= bytes_between_polls)
    return checked_zstd(ZSTD_decompress(to.data(), to.size(), from.data(), from.size()), to);
  const auto state = owned<ZSTD_freeDCtx>(ZSTD_createDCtx());
  ZSTD_inBuffer input{from.data(), from.size(), 0};
  ZSTD_outBuffer output{to.data(), 0, 0};
  for (;; poll()) {
    const std::pair before(input.pos, output.pos);
    output.size = std::min(output.pos + bytes_between_polls, to.size());
    const size_t wanted = checked_zstd(ZSTD_decompressStream(state.get(), &output, &input), to);
    if (wanted == 0 && input.pos == input.size) return output.pos;
    if (before == std::pair(input.pos, output.pos))
      output.pos == to.size() ? refuse_overflow(to) : refuse_damaged("zstd");
  }
}

/// ISA-L can stop between parts, but takes a third longer than libdeflate.
size_t from_long_deflate(Codec::Kind wrapper, Bytes from, Room to) {
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = wrapper == gzip ? ISAL_GZIP : ISAL_ZLIB;
  state->next_in = reinterpret_cast<uint8_t*>(const_cast<std::byte*>(from.data()));
  state->avail_in = static_cast<uint32_t>(std::min<size_t>(from.size(), UINT32_MAX));
  for (size_t written = 0;; poll()) {
    uint8_t beyond = 0;
    const size_t room = std::min<size_t>(to.size() - written, bytes_between_polls);
    state->next_out = room > 0 ? reinterpret_cast<uint8_t*>(&to[written]) : &beyond;
    const uint32_t offered = state->avail_out = narrow<uint32_t>(std::max<size_t>(room, 1));
    const int result = isal_inflate(state.get());
    written += offered - state->avail_out;
    if (written > to.size()) refuse_overflow(to);
    if (result == ISAL_DECOMP_OK && state->block_state == ISAL_BLOCK_FINISH) return written;
    if (result != ISAL_DECOMP_OK || state->avail_out > 0)
      refuse_damaged(wrapper == gzip ? "gzip" : "zlib");
  }
}

size_t from_deflate(Codec::Kind wrapper, Bytes from, Room to) {
  if (std::ssize(to) > 2 * bytes_between_polls) return from_long_deflate(wrapper, from, to);
  const auto state = owned<libdeflate_free_decompressor>(libdeflate_alloc_decompressor());
  const auto inflate = wrapper == gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  size_t written = 0;
  const auto result =
      inflate(state.get(), from.data(), from.size(), to.data(), to.size(), &written);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) refuse_overflow(to);
  if (result != LIBDEFLATE_SUCCESS) refuse_damaged(wrapper == gzip ? "gzip" : "zlib");
  return written;
}

size_t from_blosc(Bytes from, Room to) {
  size_t stated = 0;
  if (blosc_cbuffer_validate(from.data(), from.size(), &stated) != 0) refuse_damaged("blosc");
  if (stated > to.size()) refuse_overflow(to);
  const int written = blosc_decompress_ctx(from.data(), to.data(), stated, /*threads=*/1);
  if (written < 0) refuse_damaged("blosc");
  return written;
}

size_t from_lzf(Bytes from, Room to) {
  if (from.empty() || std::max(from.size(), to.size()) > UINT32_MAX) refuse_damaged("LZF");
  const unsigned written = lzf_decompress(from.data(), narrow<unsigned>(from.size()), to.data(),
                                          narrow<unsigned>(to.size()));
  if (written == 0) errno == E2BIG ? refuse_overflow(to) : refuse_damaged("LZF");
  return written;
}

/// A width that the compiler knows makes vector loops. What is left over stays at the end.
template <bool undoes>
size_t shuffled(int64_t item_bytes, Bytes from, Room to) {
  if (from.size() > to.size()) refuse_overflow(to);
  const int64_t count = std::ssize(from) / item_bytes;
  const auto move = [count](auto width, const std::byte* __restrict in, std::byte* __restrict out) {
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t place = 0; place < width; ++place) {
        const int64_t in_element = i * width + place;
        const int64_t in_plane = place * count + i;
        out[undoes ? in_element : in_plane] = in[undoes ? in_plane : in_element];
      }
    }
  };
  switch (item_bytes) {
    case 2:
      move(std::integral_constant<int64_t, 2>(), from.data(), to.data());
      break;
    case 4:
      move(std::integral_constant<int64_t, 4>(), from.data(), to.data());
      break;
    case 8:
      move(std::integral_constant<int64_t, 8>(), from.data(), to.data());
      break;
    default:
      move(item_bytes, from.data(), to.data());
  }
  std::ranges::copy(from.subspan(count * item_bytes), to.begin() + count * item_bytes);
  return from.size();
}

size_t decoded(const Codec& codec, Bytes from, Room to) {
  switch (codec.kind) {
    case blosc:
      return from_blosc(from, to);
    case lzf:
      return from_lzf(from, to);
    case zstd:
      return from_zstd(from, to);
    case shuffle:
      return shuffled<true>(codec.item_bytes, from, to);
    default:
      return from_deflate(codec.kind, from, to);
  }
}

uint32_t crc32c_of(Bytes bytes) {
  uint32_t sum = UINT32_MAX;
  for (const Span part : Partition(std::ssize(bytes), 1 << 30)) {
    auto* first = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(&bytes[part.first]));
    sum = crc32_iscsi(first, narrow<int>(part.count), sum);
  }
  return ~sum;
}

/// HDF5's, of big-endian words, in which a sum is 0 only if all its terms are.
uint32_t fletcher32_of(Bytes bytes) {
  const auto folded = [](uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % UINT16_MAX + 1; };
  const auto byte_at = [&](int64_t at) {
    return at < std::ssize(bytes) ? std::to_integer<uint64_t>(bytes[at]) : 0;
  };
  uint64_t words = 0;
  uint64_t sums = 0;
  for (const Span part : Partition(std::ssize(bytes), 1 << 20)) {
    for (int64_t at = part.first; at < part.end(); at += 2)
      sums += words += byte_at(at) << 8 | byte_at(at + 1);
    words = folded(words);
    sums = folded(sums);
  }
  return static_cast<uint32_t>(sums << 16 | words);
}

Bytes without_checksum(const Codec& codec, Bytes bytes) {
  const char* name = codec.kind == crc32c ? "crc32c" : "Fletcher-32";
  if (std::ssize(bytes) < checksum_bytes) refuse_damaged(name);
  uint32_t stated = 0;
  std::memcpy(&stated, bytes.last(checksum_bytes).data(), checksum_bytes);
  bytes = bytes.first(bytes.size() - checksum_bytes);
  if (stated != (codec.kind == crc32c ? crc32c_of(bytes) : fletcher32_of(bytes)))
    fail(Status::format_error, "it is damaged: its ", name, " checksum is wrong");
  return bytes;
}

size_t encoded(const Codec& codec, Bytes from, Room to) {
  if (codec.kind == shuffle) return shuffled<false>(codec.item_bytes, from, to);
  if (codec.kind == crc32c) {
    const uint32_t sum = crc32c_of(from);
    std::memcpy(&*std::ranges::copy(from, to.begin()).out, &sum, checksum_bytes);
    return from.size() + checksum_bytes;
  }
  if (codec.kind == zlib) {
    const auto state = owned<libdeflate_free_compressor>(libdeflate_alloc_compressor(zlib_level));
    return libdeflate_zlib_compress(state.get(), from.data(), from.size(), to.data(), to.size());
  }
  const auto state = owned<ZSTD_freeCCtx>(ZSTD_createCCtx());
  ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setPledgedSrcSize(state.get(), from.size());
  ZSTD_outBuffer output{to.data(), to.size(), 0};
  for (const Span part : Partition(std::ssize(from), bytes_between_polls)) {
    ZSTD_inBuffer input{&from[part.first], static_cast<size_t>(part.count), 0};
    const auto step = part.end() == std::ssize(from) ? ZSTD_e_end : ZSTD_e_continue;
    // There is room, so it takes all that it is given, and only memory can fail it.
    if (ZSTD_isError(ZSTD_compressStream2(state.get(), &output, &input, step)))
      throw std::bad_alloc();
    poll();
  }
  return output.pos;
}

}  // namespace

void check_encoded_size(const Codecs& codecs, int64_t encoded_bytes, int64_t chunk_bytes) {
  if (encoded_bytes <= most_encoded(codecs, chunk_bytes)) return;
  fail(Status::format_error, "it has ", encoded_bytes, " bytes, too many for a chunk of ",
       chunk_bytes);
}

void decode(const Codecs& codecs, Bytes encoded, Room to) {
  CodecBuffer held;
  for (std::span<const Codec> left = codecs; !left.empty();) {
    const Codec& codec = left.back();
    left = left.first(left.size() - 1);
    if (is_checksum(codec)) {
      encoded = without_checksum(codec, encoded);
      continue;
    }
    CodecBuffer between(left.empty() ? 0 : most_encoded(left, std::ssize(to)));
    const Room room = left.empty() ? to : between.bytes();
    encoded = room.first(decoded(codec, encoded, room));
    held = std::move(between);
  }
  if (encoded.size() > to.size()) refuse_overflow(to);
  if (encoded.size() < to.size())
    fail(Status::format_error, "it has ", encoded.size(), " bytes of elements, and not ",
         to.size());
  if (encoded.data() != to.data()) std::ranges::copy(encoded, to.begin());
}

Encoded encode(const Codecs& codecs, CodecBuffer plain) {
  const Bytes all = plain.bytes();
  Encoded result{std::move(plain), all};
  for (const Codec& codec : codecs) {
    CodecBuffer next(most_encoded({&codec, 1}, std::ssize(result.bytes)));
    result.bytes = next.bytes().first(encoded(codec, result.bytes, next.bytes()));
    result.buffer = std::move(next);
  }
  return result;
}

}  // namespace lx::io
