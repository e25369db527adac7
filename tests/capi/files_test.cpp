// The file calls' handles and arguments. What the formats hold is checked against NumPy.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "catch.h"
#include "folder.h"
#include "refusal.h"

using namespace lx::test;

namespace {

lx_dim_t decoded_chunks() {
  lx_dim_t count = 0;
  ok(lx_decoded_chunks(&count));
  return count;
}

Integers numbers_in(lx_dims list) { return {list.items, list.items + list.count}; }

bool disk_has_lost_a_write = false;

}  // namespace

// Stands in for the C library's. Like Linux, it reports a lost write once.
extern "C" [[gnu::visibility("default")]] int msync(void* start, size_t bytes, int flags) {
  if (!std::exchange(disk_has_lost_a_write, false))
    return static_cast<int>(syscall(SYS_msync, start, bytes, flags));
  errno = EIO;
  return -1;
}

TEST_CASE("once a mapping has lost a write, every flush fails") {
  const Folder folder;
  const std::string path = folder / "x.npy";
  lx_array created{};
  ok(lx_create_file(path.c_str(), dims({3}), nullptr, &created));
  const Array x(created);
  ok(lx_flush(x));
  disk_has_lost_a_write = true;
  CHECK_REFUSED(lx_flush(x), LX_IO_ERROR, "x.npy");
  CHECK_REFUSED(lx_flush(x), LX_IO_ERROR, "x.npy");
}

TEST_CASE("the arrays of a list outlive it") {
  const Folder folder;
  const Array first = counting({3});
  const Array second = full({2}, 7);
  const lx_member saved[] = {{"z", first}, {"a", second}};
  for (const std::string& path : {folder / "both.npz", folder / "both.safetensors"}) {
    ok(lx_save_all(path.c_str(), saved, 2, nullptr));
    lx_member* members = nullptr;
    lx_dim_t count = 0;
    ok(lx_load_all(path.c_str(), nullptr, &members, &count));
    REQUIRE(count == 2);
    CHECK(std::string(members[0].name) + members[1].name == "za");
    const Array loaded[] = {Array(members[0].array), Array(members[1].array)};
    lx_free_members(members);
    CHECK(elements(loaded[0]) == Integers{0, 1, 2});
    CHECK(elements(loaded[1]) == Integers{7, 7});
  }
  lx_free_members(nullptr);
}

TEST_CASE("a load opens the member that its options name") {
  const Folder folder;
  const std::string path = folder / "both.npz";
  const Array first = counting({3});
  const Array second = full({2}, 7);
  const lx_member saved[] = {{"z", first}, {"a", second}};
  ok(lx_save_all(path.c_str(), saved, 2, nullptr));
  auto options = lx_load_defaults();
  CHECK_REFUSED(lx_load(path.c_str(), &options, result), LX_INVALID_ARGUMENT, "2 arrays");
  options.member = "a";
  CHECK(elements(call(lx_load, path.c_str(), &options)) == Integers{7, 7});
}

TEST_CASE("a save of one array compresses .npz, and no other format") {
  const Folder folder;
  const Array x = full({1000}, 7);
  auto options = lx_save_defaults();
  options.compress = true;
  for (const std::string& other : {folder / "x.npy", folder / "x.safetensors"})
    CHECK_REFUSED(lx_save(other.c_str(), x, &options), LX_INVALID_ARGUMENT, "no compression");
  CHECK(folder.empty());

  const std::string path = folder / "x.npz";
  ok(lx_save(path.c_str(), x, nullptr));
  CHECK(std::filesystem::file_size(path) > 8000U);
  ok(lx_save(path.c_str(), x, &options));
  CHECK(std::filesystem::file_size(path) < 1000U);
  CHECK(elements(call(lx_load, path.c_str(), nullptr)) == Integers(1000, 7));
}

TEST_CASE("with no options, a new file is float64 and a raw one is copied whole") {
  const Folder folder;
  const std::string path = folder / "x.npy";
  CHECK(dtype_of(call(lx_create_file, path.c_str(), dims({3}), nullptr)) == LX_FLOAT64);
  std::ofstream(path, std::ios::binary) << "\1\2\3\4";
  const Array x = call(lx_load_raw, path.c_str(), LX_INT16, nullptr);
  CHECK(elements(x) == Integers{0x0201, 0x0403});
  ok(lx_set(x, dims({0}), lx_int(7)));
  CHECK(elements(call(lx_load_raw, path.c_str(), LX_INT8, nullptr)) == Integers{1, 2, 3, 4});
}

TEST_CASE("options that end before overwrite do not overwrite") {
  const Folder folder;
  const std::string path = folder / "x.npy";
  ok(lx_save(path.c_str(), counting({3}), nullptr));
  auto options = lx_create_file_defaults();
  options.overwrite = true;
  auto earlier = options;
  earlier.struct_size = offsetof(lx_create_file_options, overwrite);
  CHECK_REFUSED(lx_create_file(path.c_str(), dims({2}), &earlier, result), LX_IO_ERROR, "exists");
  CHECK(elements(call(lx_create_file, path.c_str(), dims({2}), &options)) == Integers{0, 0});
}

TEST_CASE("options that end before missing give a new file no code") {
  const Folder folder;
  auto options = lx_create_file_defaults();
  options.dtype = LX_INT8;
  options.missing.code = lx_int(-1);
  auto earlier = options;
  earlier.struct_size = offsetof(lx_create_file_options, overwrite) + sizeof options.overwrite;
  lx_missing found;
  ok(lx_array_missing(call(lx_create_file, (folder / "a").c_str(), dims({2}), &earlier), &found));
  CHECK(found.code.kind == LX_KIND_NONE);
  ok(lx_array_missing(call(lx_create_file, (folder / "b").c_str(), dims({2}), &options), &found));
  CHECK(found.code.as.integer == -1);
}

TEST_CASE("metadata with a bad entry is refused") {
  const Folder folder;
  const std::string path = folder / "x.safetensors";
  const Array x = counting({3});
  const lx_metadata_entry entries[] = {{"key", "1"}, {"key", "2"}, {"other", nullptr}};
  auto options = lx_save_defaults();
  options.metadata = {entries, 2};
  CHECK_REFUSED(lx_save(path.c_str(), x, &options), LX_INVALID_ARGUMENT, "'key' twice");
  options.metadata = {entries + 1, 2};
  CHECK_REFUSED(lx_save(path.c_str(), x, &options), LX_INVALID_ARGUMENT, "metadata value");
  options.metadata = {nullptr, 1};
  CHECK_REFUSED(lx_save(path.c_str(), x, &options), LX_INVALID_ARGUMENT, "metadata");
  CHECK_REFUSED(lx_load_metadata(path.c_str(), nullptr), LX_INVALID_ARGUMENT, "metadata");
  CHECK(folder.empty());
}

TEST_CASE("a load with a bad argument is refused") {
  const Folder folder;
  const std::string file = folder / "x.npy";
  const char* path = file.c_str();
  ok(lx_save(path, counting({3}), nullptr));
  lx_member* members = nullptr;
  lx_dim_t count = -9;
  auto absent = lx_load_defaults();
  absent.member = "absent";
  CHECK_REFUSED(lx_load(path, &absent, result), LX_INVALID_ARGUMENT, "absent", "arr_0");
  auto unknown = lx_load_all_defaults();
  unknown.mode = 77;
  CHECK_REFUSED(lx_load_all(path, &unknown, &members, &count), LX_INVALID_ARGUMENT, "mode", "77");
  CHECK_REFUSED(lx_load_all(nullptr, nullptr, &members, &count), LX_INVALID_ARGUMENT, "path");
  CHECK_REFUSED(lx_load_all(path, nullptr, nullptr, &count), LX_INVALID_ARGUMENT, "members");
  CHECK_REFUSED(lx_load_all(path, nullptr, &members, nullptr), LX_INVALID_ARGUMENT, "count");
  CHECK_REFUSED(lx_load_raw(path, 77, nullptr, result), LX_INVALID_ARGUMENT, "dtype", "77");
  auto far = lx_load_raw_defaults();
  far.offset = two_to(32);
  far.mode = LX_LOAD_MAP;
  CHECK_REFUSED(lx_load_raw(path, LX_INT8, &far, result), LX_OUT_OF_RANGE, "offset", "4294967296");
  const lx_load_raw_options zeroed{};
  CHECK_REFUSED(lx_load_raw(path, LX_INT8, &zeroed, result), LX_INVALID_ARGUMENT, "size", "0");
  CHECK(members == nullptr);
  CHECK(count == -9);
}

TEST_CASE("members describe a stored array, and decode none of it") {
  const Folder folder;
  const std::string path = folder / "both.zarr";
  const Array coded = call(lx_with_missing, counting({4, 6}), lx_missing{lx_int(-1), false});
  const lx_member saved[] = {{"coded", coded}};
  const Integers chunks{2, 3};
  auto options = lx_save_all_defaults();
  options.chunks = dims(chunks);
  ok(lx_save_all(path.c_str(), saved, 1, &options));

  const lx_dim_t before = decoded_chunks();
  lx_member_info* infos = nullptr;
  lx_dim_t count = 0;
  ok(lx_members(path.c_str(), nullptr, &infos, &count));
  REQUIRE(count == 1);
  CHECK(std::string(infos->name) == "coded");
  CHECK(infos->dtype == LX_INT64);
  CHECK(numbers_in(infos->shape) == Integers{4, 6});
  CHECK(numbers_in(infos->chunks) == chunks);
  CHECK(infos->missing.code.as.integer == -1);
  CHECK(infos->refusal == nullptr);
  lx_free_member_infos(infos);
  lx_free_member_infos(nullptr);
  CHECK(decoded_chunks() == before);
  CHECK(total(call(lx_load, path.c_str(), nullptr)) == triangle(24));
  CHECK(decoded_chunks() == before + 4);
}

TEST_CASE("a table's labels come back as a list") {
  const Folder folder;
  const std::string path = folder / "x.csv";
  const char* const names[] = {"first", "second"};
  auto options = lx_save_defaults();
  options.column_names = lx_texts_of(names, 2);
  ok(lx_save(path.c_str(), counting({3, 2}), &options));
  lx_texts labels{};
  ok(lx_load_labels(path.c_str(), 1, nullptr, &labels));
  REQUIRE(labels.count == 2);
  CHECK(std::string(labels.items[0]) + labels.items[1] == "firstsecond");
  lx_free_texts(labels);
  ok(lx_load_labels(path.c_str(), 0, nullptr, &labels));
  CHECK(labels.count == 0);
  lx_free_texts(labels);
}

TEST_CASE("options that end before those for reading leave them at their defaults") {
  const Folder folder;
  const std::string path = folder / "x.npy";
  ok(lx_save(path.c_str(), counting({3}), nullptr));
  auto options = lx_load_defaults();
  options.header = LX_ABSENT;
  CHECK_REFUSED(lx_load(path.c_str(), &options, result), LX_UNSUPPORTED, "header", "text");
  options.struct_size = offsetof(lx_load_options, follow_external);
  CHECK(total(call(lx_load, path.c_str(), &options)) == 3);
}

TEST_CASE("a listing with a bad argument is refused") {
  const Folder folder;
  const std::string file = folder / "x.csv";
  const char* path = file.c_str();
  std::ofstream(file) << "a,b\n1,2\n";
  lx_member_info* infos = nullptr;
  lx_dim_t count = -9;
  lx_texts labels{nullptr, -9};
  CHECK_REFUSED(lx_members(nullptr, nullptr, &infos, &count), LX_INVALID_ARGUMENT, "path");
  CHECK_REFUSED(lx_members(path, nullptr, nullptr, &count), LX_INVALID_ARGUMENT, "infos");
  CHECK_REFUSED(lx_members(path, nullptr, &infos, nullptr), LX_INVALID_ARGUMENT, "count");
  CHECK_REFUSED(lx_load_labels(nullptr, 0, nullptr, &labels), LX_INVALID_ARGUMENT, "path");
  CHECK_REFUSED(lx_load_labels(path, 0, nullptr, nullptr), LX_INVALID_ARGUMENT, "labels");
  CHECK_REFUSED(lx_load_labels(path, 2, nullptr, &labels), LX_OUT_OF_RANGE, "axis", "2");
  CHECK_REFUSED(lx_decoded_chunks(nullptr), LX_INVALID_ARGUMENT, "count");

  const auto members_with = [&](auto lx_members_options::* option, auto value) {
    auto options = lx_members_defaults();
    options.*option = value;
    return lx_members(path, &options, &infos, &count);
  };
  using Options = lx_members_options;
  const char* const null_text[] = {nullptr};
  CHECK_REFUSED(members_with(&Options::dtype, 77), LX_INVALID_ARGUMENT, "dtype", "77");
  CHECK_REFUSED(members_with(&Options::row_names, 3), LX_INVALID_ARGUMENT, "row_names", "3");
  CHECK_REFUSED(members_with(&Options::columns, lx_dims_of(nullptr, 1)), LX_INVALID_ARGUMENT,
                "columns");
  CHECK_REFUSED(members_with(&Options::named_columns, lx_texts_of(null_text, 1)),
                LX_INVALID_ARGUMENT, "named_columns");
  CHECK_REFUSED(members_with(&Options::missing_words, lx_texts_of(null_text, -1)),
                LX_INVALID_ARGUMENT, "missing_words", "-1");
  CHECK(infos == nullptr);
  CHECK(count == -9);
  CHECK(labels.count == -9);
}

TEST_CASE("a save with a bad argument makes no file") {
  const Folder folder;
  const std::string archive = folder / "x.npz";
  const std::string single = folder / "x.npy";
  const Array x = counting({3});
  const lx_member nameless{nullptr, x};
  const lx_member stale[] = {{"good", x}, {"gone", stale_handle()}};
  CHECK_REFUSED(lx_save_all(archive.c_str(), nullptr, 1, nullptr), LX_INVALID_ARGUMENT, "members");
  CHECK_REFUSED(lx_save_all(archive.c_str(), stale, -1, nullptr), LX_INVALID_ARGUMENT, "-1");
  CHECK_REFUSED(lx_save_all(archive.c_str(), &nameless, 1, nullptr), LX_INVALID_ARGUMENT, "name");
  CHECK_REFUSED(lx_save_all(archive.c_str(), stale, 2, nullptr), LX_BAD_HANDLE, "gone");
  auto unlisted = lx_save_defaults();
  unlisted.row_names = lx_texts_of(nullptr, 3);
  CHECK_REFUSED(lx_save((folder / "x.csv").c_str(), x, &unlisted), LX_INVALID_ARGUMENT,
                "row_names");
  auto disordered = lx_create_file_defaults();
  disordered.order = 77;
  CHECK_REFUSED(lx_create_file(single.c_str(), dims({1}), &disordered, result), LX_INVALID_ARGUMENT,
                "order", "77");
  CHECK_REFUSED(lx_create_file(single.c_str(), dims({1}), nullptr, nullptr), LX_INVALID_ARGUMENT,
                "result");
  CHECK_REFUSED(lx_flush(stale_handle()), LX_BAD_HANDLE, "flush");
  CHECK(folder.empty());
}
