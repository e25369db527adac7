// A program that only makes small calls pays for no threads.
#include "host.h"

int main(int argc, char** argv) {
  using namespace lx::test;
  require(argc == 2, "the argument is the library's path");
  const Library library(argv[1]);
  require(threads_in_process() == threads_at_start, "loading starts no thread");
  require(library.sums(16), "16 elements add up");
  require(threads_in_process() == threads_at_start, "a call on 16 elements starts no thread");
  require(library.sums_on_threads(), "a large call does start threads");
}
