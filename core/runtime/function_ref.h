#pragma once

#include <concepts>

namespace lx {

template <class Signature>
class FunctionRef;

/// Borrows a callable, so that code which takes one is compiled once and allocates nothing.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace lx
