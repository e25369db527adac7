// A child inherits an OpenMP pool whose threads are gone, and a library that it loads afterwards
// had no fork handler in place to notice.
#include "../child.h"
#include "host.h"

int main(int argc, char** argv) {
  using namespace lx::test;
  require(argc == 2, "the argument is the library's path");
  int team = 0;
#pragma omp parallel num_threads(4) reduction(+ : team)
  ++team;
  require(team > 1, "the host has used OpenMP threads");

  const auto sums = [&] { return Library(argv[1]).sums_on_threads(); };
  require(holds_in_child(sums), "a threaded sum works where the child is first to load it");
  require(sums(), "a threaded sum works in the parent");
  require(holds_in_child(sums), "a threaded sum works in a later child");
}
