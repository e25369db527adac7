#include "source/deferred.h"

#include "array/views.h"
#include "math/layout.h"
#include "runtime/settings.h"
#include "runtime/write_claim.h"
#include "source/graph.h"
#include "source/program.h"
#include "source/storing.h"

namespace lx {
namespace {

/// Past the first length a result is stored if it fits, and past the second it must be.
constexpr int64_t long_program = 96;
constexpr int64_t longest_program = 256;
/// A device takes its program among the parameters of a kernel.
constexpr int64_t longest_device_program = 24;

/// Scalars are on the host, and go with any device.
template <class Inputs>
Device device_of(const Inputs& inputs) {
  for (const MapInput& input : inputs) {
    if (input.array.device() != Device{}) return input.array.device();
  }
  return {};
}

DType result_dtype(std::optional<MapOp> op, DType last_operand) {
  return op ? map_result(*op, last_operand) : last_operand;
}

/// Whether a copy of x, without its repeats, is nothing beside the result.
bool is_negligible(const Array& x, int64_t result_bytes) {
  const Array distinct = unrepeated(x);
  return distinct.size() == 1 || distinct.bytes() <= result_bytes / 16;
}

/// Whether it runs across rows so long that a reader could not transpose them in the cache.
bool is_slow_to_read(const Deferred::Operand& operand) {
  constexpr int64_t least_rows = 8;
  const Array& x = operand.array;
  int64_t last = x.rank() - 1;
  while (last > 0 && x.shape()[last] == 1) --last;
  const int64_t row = x.shape().from(fastest_axis(x, last) + 1).product();
  return row * x.item_bytes() > settings().chunk_bytes / least_rows;
}

/// With its axes in `axis_order`. A plain view keeps no record of gradients alive.
Deferred::Operand operand_of(const Array& x, DType as, const Dims& axis_order) {
  return {{x.view(0, x.shape().pick(axis_order), x.strides().pick(axis_order)), as}, nullptr};
}

/// What holds on to the values that an input has now.
Deferred::Operand lasting_operand(const MapInput& input, bool waits, const Dims& axis_order) {
  const Array& x = input.array;
  Deferred::Operand operand = operand_of(x, input.as, axis_order);
  if (!waits) {
    operand.array =
        broadcast(copy_in_memory(unrepeated(operand.array)), operand.array.shape(), "x");
  } else if (!x.is_deferred() && x.storage().file && !x.storage().file->path.empty()) {
    operand.version = std::make_shared<FileVersion>(*x.storage().file);
  }
  return operand;
}

}  // namespace

Deferred::Deferred(std::optional<MapOp> function, std::vector<Operand> given)
    : Storage(device_of(given)),
      op(function),
      dtype(result_dtype(function, given.back().as)),
      shape(given.back().array.shape()),
      reads_chunks(std::ranges::any_of(given, lx::reads_chunks, &Operand::array)),
      operands(std::move(given)),
      charge_(bytes_of<Deferred> + std::ssize(operands) * bytes_of<Operand>) {
  origin_ = nowhere;
}

Deferred::Deferred(std::shared_ptr<const Chunks> stored)
    : Storage(Device{}),
      dtype(stored->grid.dtype),
      shape(stored->grid.shape),
      chunks(std::move(stored)),
      reads_chunks(true),
      charge_(bytes_of<Deferred> + bytes_of<Chunks> + bytes_of<ChunkSource>) {
  origin_ = nowhere;
}

Deferred::~Deferred() {
  if (is_deferred()) Shared<Graph>()->remove(*this);
}

Array Deferred::whole() {
  return {shared_from_this(), nullptr, dtype, shape,
          contiguous_strides(shape, axis_order(shape.size(), Order::row_major))};
}

void Deferred::become(const Array& elements) {
  std::optional<MappedFile> spilled_to = elements.storage().file;
  std::vector<Operand> outlive_the_lock;
  const Shared<Graph> graph;
  if (!is_deferred()) return;
  graph->note_memory(*this, elements.bytes());
  graph->remove(*this);
  outlive_the_lock.swap(operands);
  elements_ = elements;
  file = std::move(spilled_to);
  origin_ = reinterpret_cast<intptr_t>(elements.data());
}

void Deferred::store() const {
  if (!is_deferred()) return;
  const Preparation preparation;
  store_now(const_cast<Deferred&>(*this));
}

void Deferred::before_use() const {
  if (!is_deferred()) memory().before_use();
}

const Storage& Deferred::memory() const {
  store();
  return elements_.value().storage();  // NOLINT(bugprone-unchecked-optional-access): just stored
}

bool can_wait(const Array& x) {
  if (x.is_promised_unchanged()) return true;
  const Storage& storage = x.storage();
  if (storage.is_private()) return storage.loans == 0;
  return storage.file && !storage.file->path.empty() && !WriteClaim::exists(*storage.file);
}

std::optional<Array> deferred(std::optional<MapOp> op, std::span<const MapInput> inputs,
                              const Dims& axis_order) {
  const int64_t least = settings().least_deferred_bytes;
  const int64_t bytes =
      checked_bytes(inputs.front().array.shape(), result_dtype(op, inputs.back().as));
  if (least == 0 || bytes < least || !Call::current().may_defer) return std::nullopt;
  const Device device = device_of(inputs);
  std::array<bool, most_map_inputs> waits{};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Array& x = inputs[i].array;
    waits.at(i) = x.device() == device && can_wait(x);
    if (!waits.at(i) && !is_negligible(x, bytes)) return std::nullopt;
  }
  std::vector<Deferred::Operand> operands;
  operands.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i)
    operands.push_back(lasting_operand(inputs[i], waits.at(i), axis_order));

  const bool is_slow = std::ranges::any_of(operands, is_slow_to_read);
  const auto result = std::make_shared<Deferred>(op, std::move(operands));
  const Array whole = result->whole();
  if (!Shared<Graph>()->add(*result)) return std::nullopt;
  const Cost cost = Program(whole).cost();
  {
    const Shared<Graph> lock;
    result->cost = cost;
  }
  if (cost.length > (device == Device{} ? longest_program : longest_device_program)) {
    result->store();
  } else if (cost.length > long_program || is_slow) {
    store_if_it_fits(*result);
  }
  return unpermuted(whole, axis_order);
}

Array fused(MapOp op, std::span<const MapInput> inputs, const Dims& axis_order) {
  std::vector<Deferred::Operand> operands;
  operands.reserve(inputs.size());
  for (const MapInput& input : inputs)
    operands.push_back(operand_of(input.array, input.as, axis_order));
  return unpermuted(std::make_shared<Deferred>(op, std::move(operands))->whole(), axis_order);
}

}  // namespace lx
