// For a kernel that serves several types, since each kernel with the interpreter has a copy of it.
#pragma once

#include <algorithm>
#include <cstring>
#include <variant>

#include "cuda/launch.cuh"

namespace lx::cuda {

/// `std::visit` would call through a table of pointers.
template <class... Choices, class Visitor>
__forceinline__ __device__ void with_choice(const std::variant<Choices...>& chosen,
                                            const Visitor& visit) {
  [[maybe_unused]] const bool is_known =
      ((std::holds_alternative<Choices>(chosen) && (visit(*std::get_if<Choices>(&chosen)), true)) ||
       ...);
}

/// Registers that hold the `State` of whichever it is.
template <class Variant>
class StateOfChoice;

template <class... Choices>
class StateOfChoice<std::variant<Choices...>> {
 public:
  template <class Choice>
  __device__ auto get(const Choice& /*whose*/) const {
    typename Choice::State state;
    std::memcpy(&state, words_, sizeof state);
    return state;
  }

  template <class State>
  __device__ void set(State state) {
    std::memcpy(words_, &state, sizeof state);
  }

 private:
  uint64_t words_[std::max({sizeof(typename Choices::State)...}) / 8] = {};
};

template <class Variant, class Choice>
inline constexpr bool is_one_of = false;

template <class... Choices, class Choice>
inline constexpr bool is_one_of<std::variant<Choices...>, Choice> =
    (std::same_as<Choices, Choice> || ...);

}  // namespace lx::cuda
