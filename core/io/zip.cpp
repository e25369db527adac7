#include "io/zip.h"

#include <zip.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <deque>
#include <exception>
#include <functional>
#include <tuple>

#include "array/integers.h"
#include "io/zip_repair.h"
#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

constexpr uint64_t best_deflate_ratio = 1032;
/// zlib's default, and NumPy's. libzip's is several times slower.
constexpr uint32_t deflate_level = 6;
/// Every entry's date, so that the same arrays give the same file.
constexpr uint16_t first_of_1980 = 1 << 5 | 1;

using Archive = std::unique_ptr<zip_t, decltype([](zip_t* each) { zip_discard(each); })>;
using OpenEntry = std::unique_ptr<zip_file_t, decltype([](zip_file_t* each) { zip_fclose(each); })>;

/// The callbacks of one archive. An exception must not pass through libzip, so it waits here.
class Callbacks {
 public:
  using Handler = std::function<int64_t(zip_source_cmd_t, std::span<std::byte> data)>;

  Callbacks() { zip_error_init(&error_); }
  Callbacks(const Callbacks&) = delete;
  Callbacks& operator=(const Callbacks&) = delete;
  ~Callbacks() { zip_error_fini(&error_); }

  zip_source_t* source(int64_t commands, Handler handle) {
    Source& added = sources_.emplace_back(Source{this, commands, std::move(handle)});
    zip_source_t* made = zip_source_function_create(dispatch, &added, &error_);
    if (!made) refuse(&error_);
    return made;
  }

  Archive open(zip_source_t* file, int flags) {
    errno = 0;
    Archive archive(zip_open_from_source(file, flags, &error_));
    if (archive) return archive;
    // libzip takes a directory that it has no memory for as none.
    if (errno == ENOMEM) zip_error_set(&error_, ZIP_ER_MEMORY, 0);
    zip_source_free(file);
    if (!thrown_ && zip_error_code_zip(&error_) == ZIP_ER_NOZIP)
      fail(Status::format_error, "it is truncated: the zip directory at its end is missing");
    refuse(&error_);
  }

  [[noreturn]] void refuse(zip_error_t* error) {
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
    // After some failed allocations, libzip sets no code.
    const int code = zip_error_code_zip(error);
    if (code == ZIP_ER_MEMORY || (code == ZIP_ER_OK && errno == ENOMEM)) throw std::bad_alloc();
    fail(Status::format_error, "its zip data is damaged: ", zip_error_strerror(error));
  }

 private:
  struct Source {
    Callbacks* owner;
    int64_t commands;
    Handler handle;
  };

  static zip_int64_t dispatch(void* context, void* data, zip_uint64_t bytes,
                              zip_source_cmd_t command) noexcept {
    const Source& source = *static_cast<Source*>(context);
    if (command == ZIP_SOURCE_SUPPORTS) return source.commands;
    if (command == ZIP_SOURCE_ERROR) {
      const zip_error_t failed{.zip_err = ZIP_ER_INTERNAL, .sys_err = 0, .str = nullptr};
      return zip_error_to_data(&failed, data, bytes);
    }
    try {
      return source.handle(command, {static_cast<std::byte*>(data), bytes});
    } catch (...) {
      source.owner->thrown_ = std::current_exception();
      return -1;
    }
  }

  std::deque<Source> sources_;
  std::exception_ptr thrown_;
  zip_error_t error_{};
};

int64_t tell_size(std::span<std::byte> data, int64_t size, bool known = true) {
  auto* facts = reinterpret_cast<zip_stat_t*>(data.data());
  zip_stat_init(facts);
  facts->valid = known ? ZIP_STAT_SIZE : 0;
  facts->size = size;
  return sizeof *facts;
}

int64_t seek(std::span<std::byte> data, int64_t& position, int64_t size) {
  const int64_t place =
      zip_source_seek_compute_offset(position, size, data.data(), data.size(), nullptr);
  if (place < 0) fail(Status::format_error, "its zip directory points outside the file");
  position = place;
  return 0;
}

/// libzip reads the directory and each header a field at a time, and a call of the system for each
/// would take most of the time.
class BufferedFile {
 public:
  explicit BufferedFile(const File& file) : file_(file) {}

  void read(int64_t offset, std::span<std::byte> to) {
    const int64_t end = offset + std::ssize(to);
    if (to.empty() || to.size() >= buffer_.size() || end > size_) return file_.read(offset, to);
    if (offset < held_.first || end > held_.end()) {
      const int64_t count = std::min(std::ssize(buffer_), size_ - offset);
      held_ = {};
      file_.read(offset, std::span(buffer_).first(count));
      held_ = {offset, count};
    }
    std::memcpy(to.data(), &buffer_[offset - held_.first], to.size());
  }

 private:
  const File& file_;
  int64_t size_ = file_.size();
  Span held_{};
  std::array<std::byte, 4096> buffer_{};
};

}  // namespace

struct ZipReader::State {
  const File& file;
  BufferedFile buffered{file};
  /// Stands in for the file's own.
  std::optional<ZipTail> tail = repaired_tail(file);
  int64_t size = tail ? tail->offset + std::ssize(tail->bytes) : file.size();
  int64_t position = 0;
  int64_t directory_bytes = 0;
  Callbacks callbacks{};
  Archive archive = nullptr;
  OpenEntry entry = nullptr;

  int64_t read(std::span<std::byte> to) {
    const int64_t count = std::min(std::ssize(to), size - position);
    if (!archive) directory_bytes += count;
    if (directory_bytes > max_directory_bytes) {
      fail(Status::unsupported, "its zip directory is larger than the limit of ",
           max_directory_bytes, " bytes");
    }
    poll();
    const int64_t own = tail ? std::clamp<int64_t>(tail->offset - position, 0, count) : count;
    buffered.read(position, to.first(own));
    if (tail && own < count)
      std::memcpy(&to[own], &tail->bytes[position + own - tail->offset], count - own);
    position += count;
    return count;
  }

  int64_t handle(zip_source_cmd_t command, std::span<std::byte> data) {
    switch (command) {
      case ZIP_SOURCE_STAT:
        return tell_size(data, size);
      case ZIP_SOURCE_READ:
        return read(data);
      case ZIP_SOURCE_SEEK:
        return seek(data, position, size);
      case ZIP_SOURCE_TELL:
        return position;
      default:
        return 0;
    }
  }

  zip_stat_t facts(int64_t index) {
    zip_stat_t facts;
    if (zip_stat_index(archive.get(), index, 0, &facts) != 0)
      callbacks.refuse(zip_get_error(archive.get()));
    return facts;
  }

  int64_t inflate(std::span<std::byte> to) {
    const int64_t count = zip_fread(entry.get(), to.data(), to.size());
    if (count < 0) callbacks.refuse(zip_file_get_error(entry.get()));
    return count;
  }
};

ZipReader::ZipReader(const File& file) : state_(new State{file}) {
  zip_source_t* source = state_->callbacks.source(ZIP_SOURCE_SUPPORTS_SEEKABLE,
                                                  std::bind_front(&State::handle, &*state_));
  state_->archive = state_->callbacks.open(source, ZIP_RDONLY);
  // Entries that shared their packed bytes could make a small file inflate without bound.
  uint128 packed = 0;
  for (int64_t entry = 0; entry < entries(); ++entry) packed += state_->facts(entry).comp_size;
  if (packed > static_cast<uint64_t>(state_->size))
    fail(Status::format_error, "its zip entries claim more than its ", state_->size, " bytes");
}

ZipReader::~ZipReader() = default;

int64_t ZipReader::entries() const { return zip_get_num_entries(state_->archive.get(), 0); }

std::string ZipReader::name(int64_t entry) const {
  const char* name = state_->facts(entry).name;
  return name ? name : "";
}

int64_t ZipReader::size(int64_t entry) const {
  const zip_stat_t facts = state_->facts(entry);
  const bool stored = facts.comp_method == ZIP_CM_STORE;
  if (facts.encryption_method != ZIP_EM_NONE) fail(Status::unsupported, "it is encrypted");
  if (!stored && facts.comp_method != ZIP_CM_DEFLATE) {
    fail(Status::unsupported, "it is packed by zip method ", facts.comp_method,
         ", and not stored or deflated");
  }
  if (facts.size > uint128{facts.comp_size} * (stored ? 1 : best_deflate_ratio)) {
    fail(Status::format_error, "it claims ", facts.size, " bytes packed into ", facts.comp_size);
  }
  return narrow<int64_t>(facts.size);
}

bool ZipReader::is_stored(int64_t entry) const {
  return state_->facts(entry).comp_method == ZIP_CM_STORE;
}

/// libzip has no call for it, but reads a stored entry straight from the file, and no further than
/// it is asked to.
int64_t ZipReader::data_offset(int64_t entry) {
  std::byte first{};
  open(entry);
  read({&first, 1});
  const int64_t offset = state_->position - 1;
  if (size(entry) > state_->file.size() - offset)
    fail(Status::format_error, "it is truncated, and ends inside an entry");
  return offset;
}

void ZipReader::open(int64_t entry) {
  state_->entry.reset(zip_fopen_index(state_->archive.get(), entry, 0));
  if (!state_->entry) state_->callbacks.refuse(zip_get_error(state_->archive.get()));
}

void ZipReader::read(std::span<std::byte> to) {
  while (!to.empty()) {
    const int64_t count = state_->inflate(to);
    if (count == 0) fail(Status::format_error, "it is truncated, and ends before its stated size");
    to = to.subspan(count);
  }
}

void ZipReader::expect_end() {
  std::byte beyond{};
  if (state_->inflate({&beyond, 1}) > 0)
    fail(Status::format_error, "it inflates past its stated size");
}

void check_zip_directory(std::span<const ZipEntry> entries) {
  constexpr int64_t most_bytes_beside_name = 46 + 28;
  int64_t bytes = 1 << 17;  // opening also reads the file's end, in search of the directory
  for (const ZipEntry& entry : entries) bytes += most_bytes_beside_name + std::ssize(entry.name);
  if (bytes > max_directory_bytes) {
    fail(Status::invalid_argument,
         "the names would make the zip directory larger than the limit of ", max_directory_bytes,
         " bytes");
  }
}

void write_zip(AtomicFile& file, std::span<const ZipEntry> entries, bool deflate,
               FunctionRef<std::span<const std::byte>(int64_t)> next) {
  // libzip deletes an archive with no entries, where we want the end record of its directory.
  if (entries.empty()) return file.append("PK\5\6" + std::string(18, '\0'));

  Callbacks callbacks;
  int64_t position = 0;
  const auto target = [&](zip_source_cmd_t command, std::span<std::byte> data) -> int64_t {
    if (command == ZIP_SOURCE_STAT) return tell_size(data, 0);
    if (command == ZIP_SOURCE_SEEK_WRITE) return seek(data, position, file.size());
    if (command == ZIP_SOURCE_TELL_WRITE) return position;
    if (command != ZIP_SOURCE_WRITE) return 0;
    file.write(std::exchange(position, position + std::ssize(data)), data);
    return std::ssize(data);
  };
  Archive archive =
      callbacks.open(callbacks.source(ZIP_SOURCE_SUPPORTS_WRITABLE, target), ZIP_TRUNCATE);
  const auto check = [&](int64_t result) {
    if (result < 0) callbacks.refuse(zip_get_error(archive.get()));
  };

  std::span<const std::byte> pending;
  for (int64_t index = 0; index < std::ssize(entries); ++index) {
    const auto contents = [&, index](zip_source_cmd_t command,
                                     std::span<std::byte> data) -> int64_t {
      // Told this one size, libzip would leave the zip64 field of the entry's own header empty.
      const int64_t size = entries[index].size;
      if (command == ZIP_SOURCE_STAT) return tell_size(data, size, size != UINT32_MAX);
      if (command != ZIP_SOURCE_READ) return 0;
      poll();
      if (pending.empty()) pending = next(index);
      const int64_t count = std::min(std::ssize(pending), std::ssize(data));
      std::ranges::copy(pending.first(count), data.begin());
      pending = pending.subspan(count);
      return count;
    };
    zip_source_t* source = callbacks.source(ZIP_SOURCE_SUPPORTS_READABLE, contents);
    const int64_t added =
        zip_file_add(archive.get(), entries[index].name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (added < 0) zip_source_free(source);
    check(added);
    check(zip_set_file_compression(archive.get(), index, deflate ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                   deflate_level));
    check(zip_file_set_dostime(archive.get(), index, 0, first_of_1980, 0));
  }
  check(zip_close(archive.get()));
  std::ignore = archive.release();  // closing has freed it
  if (const auto tail = repaired_tail(file.file()))
    file.write(tail->offset, std::as_bytes(std::span(tail->bytes)));
}

}  // namespace lx::io
