// What longaxis.hpp adds to the operators, which the generated examples call.
#include <cmath>
#include <longaxis.hpp>
#include <sstream>

#include "catch.h"
#include "folder.h"

namespace {

using Longs = std::vector<int64_t>;
using Doubles = std::vector<double>;
using Truths = std::vector<bool>;

Longs longs(const lx::Array& x) { return x.to_vector<int64_t>(); }
lx::Array matrix() { return lx::reshape(lx::arange(6), {2, 3}); }

template <class T>
std::string printed(const T& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

TEST_CASE("an expression leaves nothing behind") {
  const int64_t before = lx::live_bytes();
  {
    const lx::Array x = lx::array({1.0, 2.0, 6.0});
    const lx::Array w = lx::array({1.0, 2.0, 0.5});
    const lx::Array m = lx::mean(x);
    CHECK(lx::sum(lx::square(x - m) * w).item<double>() == 4 + 2 + 4.5);
    CHECK_THROWS_AS(lx::square(x) + lx::zeros(2), lx::InvalidArgument);
  }
  CHECK(lx::live_bytes() == before);
}

TEST_CASE("an array outlives the C scope that it was made in") {
  lx::Array x;
  {
    LX_SCOPE;
    x = lx::arange(3);
  }
  CHECK(longs(x) == Longs{0, 1, 2});
}

TEST_CASE("copies share their elements, and assigning to a variable rebinds it") {
  const lx::Array x = lx::arange(3);
  lx::Array y = x;
  y += 1;
  y = lx::copy(y);
  y *= 10;
  CHECK(longs(x) == Longs{1, 2, 3});
  CHECK(longs(y) == Longs{10, 20, 30});
}

TEST_CASE("each of C++'s operators is the operator of its meaning") {
  const lx::Array x = lx::array<int64_t>({-7, 6});
  CHECK(longs(x + 1) == Longs{-6, 7});
  CHECK(longs(1 - x) == Longs{8, -5});
  CHECK(longs(x * x) == Longs{49, 36});
  CHECK((x / 4).to_vector<double>() == Doubles{-1.75, 1.5});
  CHECK(longs(x % 4) == Longs{1, 2});
  CHECK(longs(x & 3) == Longs{-7 & 3, 6 & 3});
  CHECK(longs(x | 3) == Longs{-7 | 3, 6 | 3});
  CHECK(longs(x ^ 3) == Longs{-7 ^ 3, 6 ^ 3});
  CHECK(longs(x << 1) == Longs{-14, 12});
  CHECK(longs(x >> 1) == Longs{-4, 3});
  CHECK(longs(-x) == Longs{7, -6});
  CHECK(longs(~+x) == Longs{6, -7});
  CHECK(lx::stack({x == 6, x != 6, x < 6, x <= 6, x > 6, 6 >= x, !x}).to_vector<bool>() ==
        Truths{false, true, true, false, true, false, true, true, false, false, true, true, false,
               false});
}

TEST_CASE("subscripts are Python's") {
  const lx::Array x = matrix();
  CHECK(longs(x[-1]) == Longs{3, 4, 5});
  CHECK(longs(x(lx::whole, 1)) == Longs{1, 4});
  CHECK(longs(x(size_t{1}, lx::Range{1})) == Longs{4, 5});
  CHECK(longs(x(lx::ellipsis, lx::Range{.step = -2})) == Longs{2, 0, 5, 3});
  CHECK(x(lx::new_axis, 0, lx::Range{0, 2}).shape() == lx::Dims{1, 2});
  CHECK_THROWS_AS(x[2], lx::OutOfRange);
  CHECK_THROWS_AS(x[size_t{0} - 1], lx::Overflow);
}

TEST_CASE("assigning to a view writes its elements") {
  const lx::Array x = matrix();
  x(0, lx::Range{1}) = 9;
  x[1] = x[0];
  x(lx::whole, 0) -= 1;
  CHECK(longs(x) == Longs{-1, 9, 9, -1, 9, 9});
}

template <class Target>
constexpr bool can_be_written = requires(Target (*make)()) {
  make() += 1;
} || requires(Target (*make)()) { make() = 1; } || requires(Target (*make)()) { make()[0] = 1; };

TEST_CASE("a temporary can be written to only if it is a view") {
  const lx::Array x = matrix();
  STATIC_REQUIRE(!can_be_written<decltype(lx::mask_select(x, x > 2))>);
  STATIC_REQUIRE(!can_be_written<decltype(lx::ravel(x))>);
  STATIC_REQUIRE(!can_be_written<decltype((x + 1)[0])>);
  lx::transpose(x)[2][1] = 7;
  lx::diagonal(x) += 10;
  x[0](lx::Range{1}) = {-1, -2};
  auto row = x[0];
  row = x[1];
  row = row * 2;
  CHECK(longs(x) == Longs{10, -1, -2, 3, 14, 7});
  CHECK(longs(row) == Longs{6, 28, 14});
}

TEST_CASE("a count is any integer that int64_t holds, and no float") {
  STATIC_REQUIRE(!std::is_convertible_v<double, lx::Integer>);
  CHECK(lx::zeros(std::vector<size_t>{2, 3}).size() == 6);
  CHECK_THROWS_AS(lx::cumsum(matrix(), {.axis = size_t{0} - 1}), lx::Overflow);
  CHECK(longs(lx::arange(2, 9, 3)) == Longs{2, 5, 8});
}

TEST_CASE("any option that may be none takes std::nullopt") {
  const lx::Array x = matrix();
  CHECK(lx::sum(x, {.axis = std::nullopt, .skip = std::nullopt, .out = std::nullopt}).rank() == 0);
  CHECK(lx::sum(x, {.axis = std::optional<int64_t>(0)}).size() == 3);
  CHECK(longs(lx::clip(x[1], {.min = std::nullopt, .max = 4})) == Longs{3, 4, 4});
  const lx::SaveOptions names{.row_names = {{"a", "b"}}, .column_names = std::nullopt};
  CHECK((names.row_names == std::vector<std::string>{"a", "b"} && !names.column_names));
}

TEST_CASE("options go by name, and no axes are not all of them") {
  const lx::Array x = matrix();
  CHECK(lx::sum(x).item<int64_t>() == 15);
  CHECK(longs(lx::sum(x, {.axis = 0})) == Longs{3, 5, 7});
  CHECK(lx::sum(x, {.axis = {0, 1}, .keepdims = true}).shape() == lx::Dims{1, 1});
  CHECK(lx::sum(x, {.axis = lx::Dims()}).shape() == lx::Dims{2, 3});
  const auto [values, indices] =
      lx::topk(x, 2, {.axis = std::nullopt, .largest = false, .skip = 0});
  CHECK((longs(values) == Longs{1, 2} && longs(indices) == Longs{1, 2}));
  CHECK(lx::zeros({}, {.dtype = lx::float16, .device = lx::cpu}).dtype() == lx::float16);
}

TEST_CASE("sizes and positions pass 2^32 unchanged") {
  const int64_t size = (int64_t{1} << 32) + 9;
  const lx::Array x = lx::broadcast_to(lx::array({7, 8})(lx::whole, lx::new_axis), {2, size});
  CHECK((x.size() == 2 * size && x.at<int64_t>({1, size - 1}) == 8));
  CHECK(x(0, lx::Range{size - 4}).shape() == lx::Dims{4});
  int across[2] = {};
  x.read(across, 2, size - 1);
  CHECK((across[0] == 7 && across[1] == 8));
}

TEST_CASE("an element is read only as a type that holds all of its dtype") {
  CHECK(lx::full({}, UINT64_MAX, {.dtype = lx::uint64}).item<uint64_t>() == UINT64_MAX);
  CHECK(lx::array<uint8_t>({200}).item<int16_t>() == 200);
  CHECK(lx::array({0.1F}).item<double>() == double{0.1F});
  CHECK(lx::full({}, 1.5, {.dtype = lx::bfloat16}).item<float>() == 1.5F);
  CHECK_THROWS_AS(lx::argmax(matrix()).item<int>(), lx::InvalidArgument);
  CHECK_THROWS_AS(lx::sum(matrix()).item<double>(), lx::InvalidArgument);
  CHECK_THROWS_AS(lx::array<int8_t>({1}).item<uint64_t>(), lx::InvalidArgument);
  CHECK_THROWS_AS(lx::array({1.0}).item<float>(), lx::InvalidArgument);
  CHECK_THROWS_AS(matrix().item<int64_t>(), lx::InvalidArgument);
  CHECK_THROWS_AS(matrix().to_vector<double>(), lx::InvalidArgument);
  const double wrong = 0;
  CHECK_THROWS_AS(matrix().write(&wrong, 1), lx::InvalidArgument);
}

TEST_CASE("only an array of one element is true or false") {
  CHECK(static_cast<bool>(lx::all(matrix() < 6)));
  CHECK(!static_cast<bool>(lx::array({-0.0})));
  CHECK_THROWS_AS(static_cast<bool>(matrix()), lx::InvalidArgument);
  CHECK(lx::array(Truths{true, false}).to_vector<bool>() == Truths{true, false});
}

TEST_CASE("wrapped memory is written in place, unless it is const") {
  Doubles own{1, 2};
  lx::wrap(own.data(), 2) *= 3;
  CHECK(own == Doubles{3, 6});
  CHECK_THROWS_AS(lx::wrap(std::as_const(own).data(), 2) *= 3, lx::ReadOnly);
}

TEST_CASE("an error has the type of its status, and the library's message") {
  CHECK_THROWS_AS(lx::zeros(int64_t{1} << 50), lx::OutOfMemory);
  CHECK_THROWS_AS(lx::load("no such file"), lx::IoError);
  CHECK_THROWS_AS(lx::load(std::string("a\0b", 3)), lx::InvalidArgument);
  CHECK_THROWS_AS(lx::Array().size(), lx::InvalidArgument);
  for (lx_status status = LX_INVALID_ARGUMENT; status <= LX_INTERNAL_ERROR + 1; ++status) {
    try {
      lx::check(status);
      FAIL("nothing was thrown");
    } catch (const lx::Error& error) {
      CHECK((error.status() == status && error.what() == std::string(lx_last_error())));
    }
  }
}

TEST_CASE("arrays, shapes and dtypes print") {
  CHECK(printed(matrix()) == "[[0 1 2]\n [3 4 5]]");
  CHECK(printed(matrix().shape()) == "(2, 3)");
  CHECK(printed(lx::bool_) + printed(lx::cpu) + printed(lx::cuda(1)) == "boolcpucuda:1");
}

TEST_CASE("what a progress callback throws stops the call") {
  struct Enough {};
  const lx::Array endless = lx::broadcast_to(lx::arange(1024), {int64_t{1} << 40, 1024});
  const lx::Progress progress([](const char*, double) { throw Enough(); });
  CHECK_THROWS_AS(lx::sum(lx::sin(endless)), Enough);
}

TEST_CASE("gradients are recorded, but not under NoGrad") {
  const lx::Array x = lx::track(lx::array({3.0}));
  CHECK(lx::grad(x * x, {x})[0].item<double>() == 6);
  {
    const lx::NoGrad paused;
    CHECK(!(x * x).is_tracked());
  }
  lx::Array loss = lx::zeros(1);
  loss += x * x;
  CHECK(lx::grad(loss, {x})[0].item<double>() == 6);
}

TEST_CASE("a file's members, labels, metadata and missing-value code come back") {
  const lx::test::Folder folder;
  const lx::Array coded = matrix().with_missing({.code = 4});
  lx::save_all(folder / "a.zarr", {{"coded", coded}, {"one", lx::ones(1)}}, {.chunks = {1, 2}});
  const lx::MemberInfo info = lx::members(folder / "a.zarr").at(0);
  CHECK((info.name == "coded" && info.dtype == lx::int64 && !info.refusal));
  CHECK((info.shape == lx::Dims{2, 3} && info.chunks == lx::Dims{1, 2}));
  const lx::Array mapped =
      lx::load(folder / "a.zarr", {.mode = lx::LoadMode::map, .member = "coded"});
  CHECK(lx::sum(mapped, {.skip = mapped.missing().code}).item<int64_t>() == 11);
  CHECK(lx::load_all(folder / "a.zarr").at(1).array.item<double>() == 1);

  lx::save(folder / "t.csv", matrix(), {.row_names = {"p", "q"}, .column_names = {"a", "b", "c"}});
  CHECK(lx::load_labels(folder / "t.csv", 0) == std::vector<std::string>{"p", "q"});
  CHECK(longs(lx::load(folder / "t.csv", {.header = true, .named_columns = {"c"}})) == Longs{2, 5});

  const lx::Metadata metadata{{"unit", "cm"}};
  lx::save(folder / "s.safetensors", coded, {.metadata = {{"unit", "cm"}}});
  CHECK(lx::load_metadata(folder / "s.safetensors") == metadata);

  const lx::Array created = lx::create_file(folder / "n.npy", 2, {.dtype = lx::uint8});
  created[1] = 5;
  lx::flush(created);
  CHECK(lx::load_raw(folder / "n.npy", lx::uint8).at<uint8_t>(-1) == 5);
}

TEST_CASE("a view of a stored array tells where its chunks end") {
  const lx::test::Folder folder;
  lx::save(folder / "x.zarr", lx::ones({25, 4}), {.chunks = {10, 4}});
  const lx::Array x = lx::load(folder / "x.zarr", {.mode = lx::LoadMode::map});
  CHECK(Longs{x.chunk_run(0, 0), x.chunk_run(0, 13), x.chunk_run(0, 20)} == Longs{10, 7, 5});
  CHECK(x[lx::Range{4, {}, 2}].chunk_run(0, 0) == 3);
  CHECK(lx::transpose(lx::flip(x)).chunk_run(-1, 1) == 4);
  CHECK(lx::copy(x).chunk_run(0, 0) == 1);
  CHECK_THROWS_AS(x.chunk_run(0, 25), lx::OutOfRange);
  CHECK_THROWS_AS(x.chunk_run(2, 0), lx::OutOfRange);
}

}  // namespace
