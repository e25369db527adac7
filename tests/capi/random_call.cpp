#include "random_call.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace lx::test {
namespace {

constexpr lx_dim_t dtype_count = LX_FLOAT64 + 1;
// The most elements that an array really holds. A larger one repeats a few.
constexpr double most_elements = 20'000;

double product(const Integers& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, [](double size, lx_dim_t extent) {
    return size * static_cast<double>(std::max<lx_dim_t>(extent, 1));
  });
}

// For a square of elements up to 2, which is then positive definite.
void make_diagonal_dominant(lx_array x) {
  const lx_dim_t order = shape_of(x)[0];
  for (lx_dim_t i = 0; i < order; ++i) ok(lx_set(x, dims({i, i}), lx_int(2 * order)));
}

void append_bytes(std::string& bytes, lx_array x) {
  const size_t start = bytes.size();
  bytes.resize(start + size_of(x) * item_bytes(dtype_of(x)));
  ok(lx_read(x, LX_ROW_MAJOR, 0, size_of(x), &bytes[start]));
}

void print(std::ostream& out, std::span<const lx_dim_t> items) {
  out << '(';
  for (const lx_dim_t item : items) out << item << ',';
  out << ')';
}

void print(std::ostream& out, lx_range range) {
  print(out, Integers{range.start, range.stop, range.step});
}

void print(std::ostream& out, lx_array x) {
  const char* dtype = "no array";
  bool tracked = false;
  if (lx_array_tracked(x, &tracked) == LX_OK) {
    ok(lx_dtype_describe(dtype_of(x), &dtype, nullptr));
    print(out, shape_of(x));
    print(out << " by ", strides_of(x));
  }
  out << (tracked ? " tracked " : " ") << dtype << ';';
}

void print(std::ostream& out, const lx_value& value) {
  const auto& as = value.as;
  switch (value.kind) {
    case LX_KIND_ARRAY:
      return print(out, as.array);
    case LX_KIND_ARRAYS:
      for (lx_array x : std::span(as.arrays.items, as.arrays.count)) print(out, x);
      return;
    case LX_KIND_DIMS:
      return print(out, std::span(as.dims.items, as.dims.count));
    case LX_KIND_RANGE:
      return print(out, as.range);
    case LX_KIND_SUBSCRIPTS:
      for (const lx_subscript& each : std::span(as.subscripts.items, as.subscripts.count))
        print(out << each.kind, each.range);
      return;
    case LX_KIND_FLOAT:
      out << as.real;
      return;
    default:
      out << as.integer << " of kind " << value.kind;
  }
}

}  // namespace

uint64_t test_seed() {
  const char* seed = std::getenv("LONGAXIS_TEST_SEED");
  return seed ? std::stoull(seed) : 0;
}

RandomCall::RandomCall(const Operator& called, uint64_t seed, Temper temper)
    : name_(called.name),
      random_(seed ^ std::hash<std::string_view>()(called.name)),
      temper_(temper),
      shape_(usual_shape()),
      dtype_(one_in(3) ? lx_dtype{LX_FLOAT64} : any_dtype()),
      tracks_(one_in(2)),
      writes_arguments_(called.result_count == 0) {
  if (temper == Temper::extreme && one_in(2)) shape_ = shape();
  for (const Parameter& parameter : called.parameters) {
    if (!parameter.required && !one_in(is_out(parameter) ? 6 : 3)) continue;
    writes_arguments_ |= is_out(parameter);
    const bool mistaken = goes_wild() && one_in(8);
    const Parameter& drawn =
        mistaken ? called.parameters[below(std::ssize(called.parameters))] : parameter;
    arguments_.push_back({parameter.name.c_str(), value(drawn)});
  }
}

lx_status RandomCall::run(Outcome& outcome) const {
  const lx_status status =
      lx_invoke_list(name_, arguments_.data(), std::ssize(arguments_), &outcome.results.list);
  if (status != LX_OK || outcome.results.arrays().empty()) return status;

  lx_grad_options options = lx_grad_defaults();
  options.cotangent = outcome.results.arrays().front();
  bool tracked = false;
  if (const lx_status asked = lx_array_tracked(options.cotangent, &tracked)) return asked;
  if (!tracked || tracked_.empty()) return LX_OK;
  return lx_grad(options.cotangent, {tracked_.data(), std::ssize(tracked_)}, &options,
                 &outcome.gradients.list);
}

lx_status RandomCall::run() const {
  Outcome dropped;
  return run(dropped);
}

std::string RandomCall::evidence(const Outcome& outcome) const {
  std::string bytes;
  if (std::string_view(name_).starts_with("empty")) return bytes;
  for (lx_array x : outcome.results.arrays()) append_bytes(bytes, x);
  for (lx_array x : outcome.gradients.arrays()) append_bytes(bytes, x);
  for (lx_array x : arrays_) append_bytes(bytes, x);
  for (lx_array x : related_) append_bytes(bytes, x);
  return bytes;
}

std::string RandomCall::text() const {
  std::ostringstream out;
  out << name_;
  for (const lx_argument& each : arguments_) print(out << "\n  " << each.name << ": ", each.value);
  return out.str();
}

lx_dim_t RandomCall::integer(lx_dim_t low, lx_dim_t high) {
  if (!goes_wild()) return low + below(high - low + 1);
  if (one_in(4)) return one_of({INT64_MIN, INT64_MIN + 1, INT64_MAX - 1, INT64_MAX});
  const lx_dim_t size = two_to(one_of({0, 5, 16, 24, 31, 32, 33, 53, 61, 62})) + below(3) - 1;
  return one_in(4) ? -size : size;
}

lx_dtype RandomCall::any_dtype() { return static_cast<lx_dtype>(below(dtype_count)); }

lx_dim_t RandomCall::axis() {
  const lx_dim_t rank = std::max<lx_dim_t>(std::ssize(shape_), 1);
  return integer(-rank, rank - 1);
}

lx_value RandomCall::scalar() {
  if (!goes_wild()) return one_in(4) ? lx_float(one_of({0.25, 0.5, 1.5})) : lx_int(integer(0, 4));
  if (one_in(4)) return lx_uint(UINT64_MAX - below(2));
  const double size = one_of<double>({0, 5e-324, 1e-40, 7e4, 0x1p63, 1e39, 1.7e308, INFINITY, NAN});
  return lx_float(one_in(3) ? -size : size);
}

lx_range RandomCall::range() {
  const auto part = [&](lx_dim_t most) { return one_in(2) ? LX_NONE : integer(-most, most); };
  return {part(9), part(9), part(3)};
}

lx_dims RandomCall::list(Integers items) { return dims(lists_.emplace_back(std::move(items))); }

lx_dims RandomCall::integers(lx_dim_t count, lx_dim_t low, lx_dim_t high) {
  Integers items(goes_wild() ? one_of({0, 2, LX_MAX_RANK, LX_MAX_RANK + 1}) : count);
  for (lx_dim_t& item : items) item = integer(low, high);
  return list(items);
}

// Tame arrays are long enough for a call to poll, and to be shared when chunks are small.
Integers RandomCall::usual_shape() {
  if (is_among(name_, {"cross"}) && one_in(2)) return {1000, 3};
  // Its allocations grow with the pairs that it measures, and each fault repeats the call.
  if (is_among(name_, {"nearest"}) && temper_ == Temper::tame) return {8, 100};
  if (temper_ == Temper::tame) return one_of<Integers>({{3000}, {55, 55}, {5, 600}, {14, 15, 14}});
  return one_of<Integers>({{}, {0}, {1}, {7}, {300}, {5, 5}, {2, 40}, {3, 0}, {4, 3, 4}});
}

Integers RandomCall::shape() {
  Integers extents(one_in(8) ? LX_MAX_RANK - below(2) : 1 + below(3), 1);
  for (lx_dim_t changes = 1 + below(3); changes > 0; --changes) {
    const lx_dim_t extent = one_in(2) ? below(4) : two_to(one_of({16, 31, 32, 40, 59, 62}));
    extents[below(std::ssize(extents))] = extent + below(2);
  }
  return extents;
}

// Mostly 0, 1 and 2, which also do as indices, counts and weights.
Array RandomCall::elements(const Integers& shape, lx_dtype dtype) {
  lx_randint_options options = lx_randint_defaults();
  options.seed = lx_uint(random_());
  Array small = call(lx_randint, dims(shape), lx_int(0), lx_int(2 + below(2)), &options);
  if (is_among(name_, {"cholesky"}) && shape.size() == 2 && shape[0] == shape[1])
    make_diagonal_dominant(small);
  Array x = call(lx_astype, small, dtype, nullptr);
  if (one_in(2)) {
    related_.push_back(std::move(small));
  } else {
    x = call(lx_evaluate, x, nullptr);
    related_.push_back(call(lx_logical_not, x, nullptr));
  }
  if (!goes_wild()) return x;
  for (char& byte : bytes_of(x)) byte = one_of<char>({'\0', '\x7f', '\x80', '\xff', '\xff'});
  return x;
}

Array RandomCall::laid_out(const Integers& shape, lx_dtype dtype) {
  Integers held = shape;
  for (lx_dim_t& extent : held) {
    if (product(held) > most_elements && extent > 5) extent = 1;
  }
  Array x = elements(held, dtype);
  if (one_in(4)) {
    lx_copy_options options = lx_copy_defaults();
    options.order = LX_COLUMN_MAJOR;
    x = call(lx_copy, x, &options);
  }
  if (one_in(4)) x = call(lx_flip, x, nullptr);

  lx_array view = nullptr;
  if (held != shape) {
    // There may be no array of such a shape.
    static_cast<void>(lx_broadcast_to(x, dims(shape), nullptr, &view));
  } else if (goes_wild()) {
    // Any stride is valid for an axis that has no second element.
    Integers strides = strides_of(x);
    for (size_t at = 0; at < shape.size(); ++at) {
      if (shape[at] < 2) strides[at] = one_of({INT64_MIN, -two_to(59), two_to(59), INT64_MAX});
    }
    static_cast<void>(lx_wrap(data_of(x), dtype, dims(shape), strides.data(), lx_cpu(), one_in(4),
                              nullptr, nullptr, &view));
  }
  if (!view) return x;
  arrays_.push_back(std::move(x));
  return Array(view);
}

lx_array RandomCall::array(lx_dtype dtype) {
  if (goes_wild() && one_in(6)) return one_in(4) ? nullptr : stale_handle();
  if (!arrays_.empty() && one_in(6)) return arrays_[below(std::ssize(arrays_))];

  Integers extents = goes_wild() ? shape() : shape_;
  if (!extents.empty() && one_in(4)) extents = one_of<Integers>({{}, {2}, {1, 2}, {extents[0]}});
  if (one_in(8)) dtype = any_dtype();
  Array x = laid_out(extents, dtype);
  if (tracks_ && dtype >= LX_FLOAT16) {
    x = call(lx_track, x, nullptr);
    tracked_.push_back(x);
  }
  return arrays_.emplace_back(std::move(x));
}

lx_arrays RandomCall::arrays(lx_dtype dtype) {
  std::vector<lx_array> items(goes_wild() ? one_of({0, 5, LX_MAX_RANK + 1}) : 1 + below(2));
  for (lx_array& item : items) item = array(dtype);
  const auto& kept = array_lists_.emplace_back(std::move(items));
  return {kept.data(), std::ssize(kept)};
}

lx_subscripts RandomCall::subscripts() {
  auto& items = subscript_lists_.emplace_back(goes_wild() ? LX_MAX_RANK + 1 : below(3));
  for (lx_subscript& item : items) item = {static_cast<lx_subscript_kind>(integer(0, 3)), range()};
  return {items.data(), std::ssize(items)};
}

lx_value RandomCall::value(const Parameter& parameter) {
  const std::string& type = parameter.type;
  const lx_dim_t rank = std::ssize(shape_);
  if (is_among(parameter.name, {"mask", "condition"})) return lx_array_value(array(LX_BOOL));
  if (type == "array") return lx_array_value(array(dtype_));
  if (type == "operand") return one_in(3) ? scalar() : lx_array_value(array(dtype_));
  if (type == "indices") return lx_array_value(array(LX_INT64));
  if (type == "arrays") return lx_arrays_value(arrays(dtype_));
  if (type == "index_arrays") return lx_arrays_value(arrays(LX_INT64));
  if (type == "scalar") return scalar();
  if (type == "count") return lx_int(integer(0, one_of({3, 40})));
  if (type == "counts") return lx_dims_value(integers(one_in(2) ? 1 : rank, 0, 2));
  if (type == "shape") return lx_dims_value(goes_wild() ? integers(2, -1, 3) : list(shape_));
  if (type == "axis") return one_in(6) ? lx_none() : lx_int(axis());
  if (type == "axes") return lx_dims_value(one_in(2) ? list({axis()}) : integers(rank, -1, 2));
  if (type == "subscripts") return lx_subscripts_value(subscripts());
  if (type == "bool") return lx_bool(one_in(2));
  if (type == "dtype") return lx_int(integer(0, dtype_count - 1));
  if (type == "device") return lx_device_value({LX_CPU, static_cast<int32_t>(integer(0, 0))});
  if (type == "positions") {
    if (one_in(2)) return lx_array_value(array(LX_INT64));
    return one_in(2) ? lx_range_value(range()) : lx_int(integer(-3, 3));
  }
  return lx_int(integer(0, one_of({1, 4})));  // an enum
}

std::vector<uint64_t> accepted_seeds(const Operator& called, size_t count, uint64_t first) {
  const MemoryLimit modest(live_bytes() + two_to(22));
  std::vector<uint64_t> seeds;
  for (uint64_t seed = first; seeds.size() < count; ++seed) {
    if (seed - first > 10'000) throw std::logic_error(std::string(called.name) + " takes no call");
    if (RandomCall(called, seed, Temper::tame).run() == LX_OK) seeds.push_back(seed);
  }
  return seeds;
}

}  // namespace lx::test
