#pragma once

#include <cstdint>
#include <deque>
#include <random>
#include <string>
#include <vector>

#include "operators.h"

namespace lx::test {

// LONGAXIS_TEST_SEED, or 0.
uint64_t test_seed();

// How many calls of each operator a test makes. A sanitizer takes several times as long over each.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr size_t calls_of_each = 1;
#else
inline constexpr size_t calls_of_each = 3;
#endif

// Tame arguments suit each other often enough for any operator to accept some. Among extreme ones,
// extents, strides, numbers and handles are anything that their C types can hold.
enum class Temper : uint8_t { tame, extreme };

// A call of one operator, with arguments that depend on the seed alone.
class RandomCall {
 public:
  RandomCall(const Operator& called, uint64_t seed, Temper temper);

  struct Outcome {
    Results results, gradients;
  };

  // Runs the call, and then its gradient if the result is tracked. It allocates nothing itself.
  lx_status run(Outcome& outcome) const;
  lx_status run() const;

  // The bytes of every result and every array argument.
  std::string evidence(const Outcome& outcome) const;

  bool writes_arguments() const { return writes_arguments_; }

  // For the report of a failure.
  std::string text() const;

 private:
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return std::data(choices)[below(std::ssize(choices))];
  }
  lx_dim_t below(lx_dim_t bound) { return static_cast<lx_dim_t>(random_() % bound); }
  bool one_in(lx_dim_t odds) { return below(odds) == 0; }
  bool goes_wild() { return temper_ == Temper::extreme && one_in(6); }

  lx_dim_t integer(lx_dim_t low, lx_dim_t high);
  lx_dtype any_dtype();
  lx_dim_t axis();
  lx_value scalar();
  lx_range range();
  lx_dims list(Integers items);
  lx_dims integers(lx_dim_t count, lx_dim_t low, lx_dim_t high);
  Integers usual_shape();
  Integers shape();
  Array elements(const Integers& shape, lx_dtype dtype);
  Array laid_out(const Integers& shape, lx_dtype dtype);
  lx_array array(lx_dtype dtype);
  lx_arrays arrays(lx_dtype dtype);
  lx_subscripts subscripts();
  lx_value value(const Parameter& parameter);

  const char* name_;
  std::mt19937_64 random_;
  Temper temper_;
  // What most of the call's arrays have.
  Integers shape_;
  lx_dtype dtype_;
  bool tracks_;
  bool writes_arguments_;

  std::vector<lx_argument> arguments_;
  // What the arguments point to.
  std::vector<Array> arrays_;
  // Where results are deferred: what an argument is computed from, or what is computed from it.
  std::vector<Array> related_;
  std::vector<lx_array> tracked_;
  std::deque<Integers> lists_;
  std::deque<std::vector<lx_array>> array_lists_;
  std::deque<std::vector<lx_subscript>> subscript_lists_;
};

// The first seeds from `first` on whose tame calls succeed. Throws if there seem to be none.
std::vector<uint64_t> accepted_seeds(const Operator& called, size_t count, uint64_t first);

}  // namespace lx::test
