// Idle workers must survive a dlclose.
#include "host.h"

int main(int argc, char** argv) {
  using namespace lx::test;
  require(argc == 2, "the argument is the library's path");
  for (int round = 0; round < 100; ++round) {
    require(Library(argv[1]).sums_on_threads(), "a threaded sum works after each dlopen");
  }
  require(threads_in_process() < 100, "threads do not pile up");
}
