#include <numeric>

#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/elements.h"

namespace lx::ops {
namespace {

/// Each part takes a handle, whose memory no budget counts.
constexpr int64_t most_parts = 1 << 18;

/// As `checked_axes`, for an argument of any name and an array that may not exist yet.
Dims checked_places(const Dims& axes, const char* name, int64_t rank, const char* whose) {
  for (const int64_t axis : axes) {
    if (axis < -rank || axis >= rank) {
      fail(Status::out_of_range, name, " names axis ", axis, ", but ", whose, " has ", rank,
           rank == 1 ? " axis" : " axes");
    }
  }
  return checked_axes(axes, Dims::filled(rank, 1));
}

/// `items`, with values[i] at places[i].
Dims with_items(Dims items, const Dims& places, const Dims& values) {
  for (int64_t i = 0; i < places.size(); ++i) items[places[i]] = values[i];
  return items;
}

void check_part_count(int64_t count) {
  if (count > most_parts) {
    fail(Status::invalid_argument, "there would be ", count, " parts, but a list holds at most ",
         most_parts, "; slice x to reach each in turn");
  }
}

/// Where each part ends.
std::vector<int64_t> equal_ends(const Scalar& sections, const Axis& along) {
  if (!is_integer(sections.dtype()) || sections.real() < 1) {
    fail(Status::invalid_argument, "indices_or_sections is ", sections,
         ", but a number of parts must be an integer of 1 or more");
  }
  const auto count = static_cast<int64_t>(sections.bits(DType::int64, "indices_or_sections"));
  check_part_count(count);
  if (along.length() % count != 0) {
    fail(Status::invalid_argument, "indices_or_sections asks for ", count, " equal parts, but ",
         along, ", and ", count, " does not divide ", along.length());
  }
  std::vector<int64_t> ends(count, along.length() / count);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  return ends;
}

std::vector<int64_t> listed_ends(const Array& cuts, const Axis& along) {
  if (cuts.rank() == 0) return equal_ends(get(cuts, {}), along);
  if (cuts.rank() > 1 || (cuts.size() > 0 && !is_integer(cuts.dtype()))) {
    fail(Status::invalid_argument, "indices_or_sections has shape ", cuts.shape(), " and dtype ",
         cuts.dtype(), ", but must be a vector of integers");
  }
  check_part_count(std::min(cuts.size(), INT64_MAX - 1) + 1);
  std::vector<int64_t> ends(cuts.size() + 1, along.length());
  read(astype(cuts, DType::int64, {}), Order::row_major, 0, cuts.size(), ends.data());
  for (int64_t start = 0; int64_t& end : ends) {
    const bool wrapped = cuts.dtype() == DType::uint64 && end < 0;
    end = wrapped ? along.length() : along.positions({.start = {}, .stop = end, .step = {}}).count;
    if (end < start) {
      fail(Status::invalid_argument, "indices_or_sections cuts at ", start, " and then at ", end,
           ", but must not fall");
    }
    start = end;
  }
  return ends;
}

}  // namespace

Array expand_dims(const Array& x, const Dims& axis) {
  const Dims ones = Dims::filled(x.rank() + axis.size(), 1);
  const Dims kept =
      other_axes(checked_places(axis, "axis", ones.size(), "the result"), ones.size());
  return x.view(0, with_items(ones, kept, x.shape()),
                with_items(Dims::filled(ones.size(), 0), kept, x.strides()));
}

Array squeeze(const Array& x, const std::optional<Dims>& axis) {
  const Dims named = checked_axes(axis.value_or(Dims()), x.shape());
  Dims kept;
  for (int64_t each = 0; each < x.rank(); ++each) {
    const bool is_single = x.shape()[each] == 1;
    if (named.contains(each) && !is_single)
      fail(Status::invalid_argument, "axis must name axes of extent 1, but ", Axis(x, each));
    if (axis ? !named.contains(each) : !is_single) kept.push_back(each);
  }
  return x.view(0, x.shape().pick(kept), x.strides().pick(kept));
}

Array flip(const Array& x, const std::optional<Dims>& axis) {
  return flipped(x, axis ? checked_axes(*axis, x.shape()) : Dims::counting(0, x.rank()));
}

Array moveaxis(const Array& x, const Dims& source, const Dims& destination) {
  const Dims from = checked_places(source, "source", x.rank(), "x");
  const Dims to = checked_places(destination, "destination", x.rank(), "x");
  if (from.size() != to.size()) {
    fail(Status::invalid_argument, "source is ", source, " and destination is ", destination,
         ", but they must be equally long");
  }
  return permuted(
      x, with_items(x.shape(), to + other_axes(to, x.rank()), from + other_axes(from, x.rank())));
}

Array matrix_transpose(const Array& x) {
  check_has_matrices(x);
  return moveaxis(x, {-1}, {-2});
}

Array diagonal(const Array& x, int64_t offset, int64_t axis1, int64_t axis2) {
  const int64_t rows = checked_places({axis1}, "axis1", x.rank(), "x")[0];
  const int64_t columns = checked_places({axis2}, "axis2", x.rank(), "x")[0];
  if (rows == columns)
    fail(Status::invalid_argument, "axis1 and axis2 both name axis ", rows, ", but must differ");
  const int64_t top = -std::clamp<int64_t>(offset, -x.shape()[rows], 0);
  const int64_t left = std::clamp<int64_t>(offset, 0, x.shape()[columns]);
  const int64_t length = std::min(x.shape()[rows] - top, x.shape()[columns] - left);
  const int64_t down = x.strides()[rows];
  const int64_t across = x.strides()[columns];
  const Dims batch = other_axes({rows, columns}, x.rank());
  return x.view(length > 0 ? top * down + left * across : 0, x.shape().pick(batch) + Dims{length},
                x.strides().pick(batch) + Dims{length > 1 ? down + across : 0});
}

Array ravel(const Array& x, Order order) { return reshape(x, {x.size()}, order, {}); }

std::vector<Array> unstack(const Array& x, int64_t axis) {
  const Axis along(x, axis);
  check_part_count(along.length());
  std::vector<Array> parts;
  parts.reserve(along.length());
  for (int64_t i = 0; i < along.length(); ++i) parts.push_back(picked(x, along.first(), i));
  return parts;
}

std::vector<Array> split(const Array& x, const Operand& indices_or_sections, int64_t axis) {
  const Axis along(x, axis);
  const auto* cuts = std::get_if<Array>(&indices_or_sections);
  const std::vector<int64_t> ends =
      cuts ? listed_ends(*cuts, along) : equal_ends(std::get<Scalar>(indices_or_sections), along);
  std::vector<Array> parts;
  parts.reserve(ends.size());
  for (int64_t start = 0; const int64_t end : ends) {
    parts.push_back(sliced(x, along.first(), start, end));
    start = end;
  }
  return parts;
}

std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays) {
  Dims shape;
  for (const Array& x : arrays) shape = broadcast_shapes(shape, x.shape());
  std::vector<Array> views = arrays;
  for (Array& view : views) view = broadcast_to(view, shape);
  return views;
}

std::vector<Array> meshgrid(const std::vector<Array>& arrays, GridIndexing indexing) {
  Dims axes = Dims::counting(0, std::ssize(arrays));
  if (indexing == GridIndexing::xy && axes.size() > 1) std::swap(axes[0], axes[1]);
  std::vector<Array> lines;
  for (const Array& x : arrays) {
    if (x.rank() != 1) {
      fail(Status::invalid_argument, "array ", lines.size(), " has shape ", x.shape(),
           ", but must be a vector");
    }
    lines.push_back(expand_dims(x, other_axes({axes[std::ssize(lines)]}, axes.size())));
  }
  return broadcast_arrays(lines);
}

}  // namespace lx::ops
