// TSan cannot see how libgomp's threads wait for each other, so it gets plain ones instead.
#include <thread>
#include <vector>

namespace {
thread_local int thread_number = 0;
}

#pragma GCC visibility push(default)
extern "C" {

int omp_get_thread_num() { return thread_number; }

void GOMP_parallel(void (*body)(void*), void* context, unsigned threads, unsigned /*flags*/) {
  std::vector<std::jthread> others;
  for (int number = 1; number < static_cast<int>(threads); ++number) {
    others.emplace_back([=] {
      thread_number = number;
      body(context);
    });
  }
  body(context);
}
}
#pragma GCC visibility pop
