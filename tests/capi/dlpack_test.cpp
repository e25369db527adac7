// DLPack in and out, in its legacy and its versioned form.
#include <dlpack/dlpack.h>

#include <type_traits>

#include "catch.h"
#include "refusal.h"
#include "support.h"

#ifndef DLPACK_MAJOR_VERSION
// Headers before 1.0 lack this struct, whose layout is frozen.
struct DLManagedTensorVersioned {
  struct {
    uint32_t major, minor;
  } version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  uint64_t flags;
  DLTensor dl_tensor;
};
#endif

namespace lx::test {
namespace {

constexpr uint64_t read_only_flag = 1;
constexpr uint8_t bool_code = 6;

struct Versioned {
  using Tensor = DLManagedTensorVersioned;
  static constexpr auto give = lx_to_dlpack;
  static constexpr auto adopt = lx_from_dlpack;
};

struct Legacy {
  using Tensor = DLManagedTensor;
  static constexpr auto give = lx_to_dlpack_legacy;
  static constexpr auto adopt = lx_from_dlpack_legacy;
};

// Another library's row-major int64 tensor of shape (2, 3), which starts 8 bytes into its memory.
template <class Form>
struct Producer {
  Producer() {
    if constexpr (std::is_same_v<Form, Versioned>) managed.version = {1, 0};
    managed.dl_tensor = {memory, {kDLCPU, 0}, 2, {kDLInt, 64, 1}, shape, nullptr, 8};
    managed.manager_ctx = &deletions;
    managed.deleter = [](typename Form::Tensor* self) { count_deletion(self->manager_ctx); };
  }

  int64_t memory[7] = {-9, 0, 1, 2, 3, 4, 5};
  int64_t shape[2] = {2, 3};
  int deletions = 0;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the device is set before use.
  typename Form::Tensor managed{};
};

template <class Form>
typename Form::Tensor* exported(lx_array x) {
  typename Form::Tensor* managed = nullptr;
  ok(Form::give(x, nullptr, &managed));
  return managed;
}

TEMPLATE_TEST_CASE("an exported view is described, and outlives its handle", "", Versioned,
                   Legacy) {
  const lx_dim_t live_before = live_bytes();
  auto* managed = exported<TestType>(slice(counting({4, 5}), {{3, LX_NONE, -2}, {0, 5, 2}}));
  const DLTensor& tensor = managed->dl_tensor;
  CHECK((tensor.device.device_type == kDLCPU && tensor.device.device_id == 0));
  REQUIRE(tensor.ndim == 2);
  CHECK(Integers(tensor.shape, tensor.shape + 2) == Integers{2, 3});
  CHECK(Integers(tensor.strides, tensor.strides + 2) == Integers{-10, 2});
  const int64_t* first = static_cast<int64_t*>(tensor.data) + tensor.byte_offset / 8;
  CHECK(first[0] == 15);
  CHECK(first[-6] == 9);
  CHECK(live_bytes() > live_before);
  managed->deleter(managed);
  CHECK(live_bytes() == live_before);
}

TEMPLATE_TEST_CASE("every dtype has its code, and comes back", "", Versioned, Legacy) {
  const uint8_t codes[] = {bool_code, kDLInt,  kDLInt,   kDLInt,    kDLInt,   kDLUInt, kDLUInt,
                           kDLUInt,   kDLUInt, kDLFloat, kDLBfloat, kDLFloat, kDLFloat};
  for (lx_dtype dtype = LX_BOOL; dtype <= LX_FLOAT64; ++dtype) {
    CAPTURE(dtype);
    lx_dim_t item_bytes = 0;
    ok(lx_dtype_describe(dtype, nullptr, &item_bytes));
    const Array x = full({2}, 1, dtype);
    auto* managed = exported<TestType>(x);
    const DLDataType type = managed->dl_tensor.dtype;
    CHECK(Integers{type.code, type.bits, type.lanes} == Integers{codes[dtype], 8 * item_bytes, 1});
    const Array back = call(TestType::adopt, managed);
    CHECK(dtype_of(back) == dtype);
    CHECK(data_of(back) == data_of(x));
  }
}

TEMPLATE_TEST_CASE("0-d and empty arrays come back", "", Versioned, Legacy) {
  for (const Integers& shape : {Integers{}, Integers{0}, Integers{two_to(32) + 1, 0}}) {
    CHECK(shape_of(call(TestType::adopt, exported<TestType>(zeros(shape, LX_INT8)))) == shape);
  }
}

TEMPLATE_TEST_CASE("an adopted tensor is shared, and deleted once", "", Versioned, Legacy) {
  Producer<TestType> producer;
  Array x = call(TestType::adopt, &producer.managed);
  Array view = call(lx_transpose, x, nullptr);
  x.release();
  CHECK(elements(view) == Integers{0, 3, 1, 4, 2, 5});
  ok(lx_set(view, dims({0, 0}), lx_int(7)));
  CHECK(producer.memory[1] == 7);
  CHECK(producer.deletions == 0);
  view.release();
  CHECK(producer.deletions == 1);
}

TEMPLATE_TEST_CASE("a tensor may have strides and no deleter", "", Versioned, Legacy) {
  Producer<TestType> producer;
  int64_t strides[] = {1, 2};
  producer.managed.dl_tensor.strides = strides;
  producer.managed.deleter = nullptr;
  CHECK(elements(call(TestType::adopt, &producer.managed)) == Integers{0, 2, 4, 1, 3, 5});
}

TEMPLATE_TEST_CASE("a refused tensor is still the caller's", "", Versioned, Legacy) {
  const auto check = [](void (*spoil)(DLTensor&), lx_status status, const char* culprit) {
    Producer<TestType> producer;
    spoil(producer.managed.dl_tensor);
    CHECK_REFUSED(TestType::adopt(&producer.managed, result), status, "from_dlpack", culprit);
    CHECK(producer.deletions == 0);
  };
  check([](DLTensor& t) { t.dtype.code = kDLComplex; }, LX_UNSUPPORTED, "5");
  check([](DLTensor& t) { t.dtype.bits = 24; }, LX_UNSUPPORTED, "24");
  check([](DLTensor& t) { t.dtype.lanes = 7; }, LX_UNSUPPORTED, "7");
  check([](DLTensor& t) { t.device.device_type = kDLOpenCL; }, LX_DEVICE_ERROR, "device");
  check([](DLTensor& t) { t.ndim = 33; }, LX_INVALID_ARGUMENT, "33");
  check([](DLTensor& t) { t.ndim = -2; }, LX_INVALID_ARGUMENT, "-2");
  check([](DLTensor& t) { t.shape = nullptr; }, LX_INVALID_ARGUMENT, "null");
  check([](DLTensor& t) { t.data = nullptr; }, LX_INVALID_ARGUMENT, "null");
  check([](DLTensor& t) { t.shape[1] = -3; }, LX_INVALID_ARGUMENT, "-3");
  check([](DLTensor& t) { t.shape[1] = two_to(60); }, LX_OVERFLOW, "1152921504606846976");

  Producer<TestType> producer;
  CHECK_REFUSED(TestType::adopt(&producer.managed, nullptr), LX_INVALID_ARGUMENT, "result");
  CHECK(producer.deletions == 0);
}

TEST_CASE("only the versioned form carries a read-only array") {
  const Array x = counting({3});
  const Array frozen = read_only_view(x);
  for (const Array* each : {&x, &frozen}) {
    auto* managed = exported<Versioned>(*each);
    CHECK(managed->version.major == 1);
    CHECK(managed->flags == (each == &frozen ? read_only_flag : 0));
    CHECK(is_read_only(call(lx_from_dlpack, managed)) == (each == &frozen));
  }
  DLManagedTensor* legacy = nullptr;
  CHECK_REFUSED(lx_to_dlpack_legacy(frozen, nullptr, &legacy), LX_READ_ONLY, "read-only");
  CHECK(legacy == nullptr);
}

TEST_CASE("a later minor version is adopted, and a later major one is unsupported") {
  Producer<Versioned> producer;
  producer.managed.version = {7, 0};
  CHECK_REFUSED(lx_from_dlpack(&producer.managed, result), LX_UNSUPPORTED, "version", "7");
  CHECK(producer.deletions == 0);
  producer.managed.version = {1, 99};
  CHECK(total(call(lx_from_dlpack, &producer.managed)) == 15);
}

}  // namespace
}  // namespace lx::test
