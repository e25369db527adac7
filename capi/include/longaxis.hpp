// longaxis for C++17, as headers over the C ABI.
//
//   const lx::Array x = lx::load("grid.zarr", {.mode = lx::LoadMode::map});
//   const lx::Array deviations = x - lx::mean(x, {.axis = 0});
//   std::cout << lx::sum(lx::square(deviations)).item<double>();
//
// Every operator is a function of its name, and a failed call throws an lx::Error.
#ifndef LONGAXIS_HPP
#define LONGAXIS_HPP

#include <longaxis/array.hpp>
#include <longaxis/files.hpp>
#include <longaxis/operators.hpp>
#include <longaxis/overloads.hpp>
#include <longaxis/runtime.hpp>

#endif
