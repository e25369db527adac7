// Sets one element of 2^32 + 9, and finds it again.
#include <iostream>
#include <longaxis.hpp>

int main() try {
  const lx::Array x = lx::zeros((int64_t{1} << 32) + 9, {.dtype = lx::int8});
  x[-4] = 7;
  std::cout << "sum " << lx::sum(x) << ", argmax " << lx::argmax(x) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
