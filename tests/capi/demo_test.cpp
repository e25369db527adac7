// The demo program, as a user runs it.
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>

#include "catch.h"
#include "support.h"

namespace lx::test {
namespace {

struct Run {
  int status;
  std::string output;  // stdout and stderr

  int count(std::string_view part) const {
    int found = 0;
    for (auto at = output.find(part); at != output.npos; at = output.find(part, at + 1)) ++found;
    return found;
  }
};

Run run_demo(const std::string& arguments, const std::string& memory_limit = "256M") {
  const std::string command = "LONGAXIS_MEMORY_LIMIT=" + memory_limit +
                              " " LONGAXIS_EMULATOR " '" LONGAXIS_DEMO "' " + arguments + " 2>&1";
  FILE* pipe = popen(command.c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  UNSCOPED_INFO(output);
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), output};
}

// A file in the working directory, until the end of the scope.
struct File {
  explicit File(lx_array x) { ok(lx_save(path.c_str(), x, nullptr)); }
  explicit File(const std::string& bytes) { std::ofstream(path, std::ios::binary) << bytes; }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { std::remove(path.c_str()); }

  std::string path = "demo-" + std::to_string(getpid()) + ".npy";
};

std::string npy(std::string header, const std::string& data) {
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n" + data;
}

void check_run(const Run& run, int status, int verdicts, std::initializer_list<const char*> parts) {
  INFO(run.output);
  CHECK(run.status == status);
  CHECK(run.count("   ok\n") == verdicts);
  for (const char* part : parts) {
    CAPTURE(part);
    CHECK(contains(run.output, part));
  }
  CHECK_FALSE(contains(run.output, "\r"));  // Progress is for terminals.
}

TEST_CASE("with little memory the demo says so, and runs all five operators") {
  check_run(run_demo(""), 0, 5, {"Too little memory", "GB/s"});
}

TEST_CASE("the demo reports on a file of any dtype") {
  for (lx_dtype dtype = LX_BOOL; dtype <= LX_FLOAT64; ++dtype) {
    if (dtype == LX_BFLOAT16) continue;  // .npy has no name for it.
    const char* name = "";
    ok(lx_dtype_describe(dtype, &name, nullptr));
    const File file(call(lx_astype, counting({3, 5}), dtype, nullptr));
    check_run(run_demo(file.path), 0, 4,
              {name, "(3, 5)", "mapped", dtype == LX_BOOL ? " 14\n" : " 105\n"});
  }
}

TEST_CASE("the demo reports on 0-d and empty arrays") {
  check_run(run_demo(File(full({}, 7)).path), 0, 4, {"shape ()", "7 at 0"});
  check_run(run_demo(File(counting({4, 0})).path), 0, 1, {"shape (4, 0)", "empty"});
}

TEST_CASE("the demo's checks allow for NaN and infinity") {
  for (const double special : {NAN, INFINITY}) {
    const Array x = counting({9}, LX_FLOAT64);
    ok(lx_set(x, dims({4}), lx_float(special)));
    check_run(run_demo(File(x).path), 0, 4, {"at 4, 8 at 8"});
  }
}

TEST_CASE("the demo reads a big-endian file, and takes a column-major one by rows") {
  const File file(npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }",
                      std::string("\0\1\1\0\0\3\0\2", 8)));
  check_run(run_demo(file.path), 0, 4, {"read into memory", " 262\n", "256 at 2, 3 at 1, 2 at 3"});
}

TEST_CASE("the demo narrows or skips a result that does not fit") {
  const File file(full({16'000'001}, 1, LX_UINT8));
  check_run(run_demo(file.path, "32M"), 0, 4, {"as uint8 for lack of memory, ends in 1 "});
  check_run(run_demo(file.path, "8M"), 0, 2, {"cumsum  skipped", "insert  skipped"});
}

TEST_CASE("the demo fails on a bad file with the library's message") {
  const std::string header = "{'descr': '<i8', 'fortran_order': False, 'shape': (9,), }";
  for (const std::string& bytes : {std::string(), std::string("text"), npy(header, "cut short")}) {
    const File file(bytes);
    check_run(run_demo(file.path), 1, 0, {"load", file.path.c_str()});
  }
  check_run(run_demo("missing.npy"), 1, 0, {"load", "missing.npy"});
  check_run(run_demo("one two"), 2, 0, {"usage"});
}

}  // namespace
}  // namespace lx::test
