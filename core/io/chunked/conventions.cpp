#include "io/chunked/conventions.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lx::io {
namespace {

const Attribute* numbers_called(const Attributes& attributes, std::string_view name) {
  const auto found = attributes.find(name);
  return found == attributes.end() || found->second.numbers.empty() ? nullptr : &found->second;
}

DType as_read(DType stored, const Attributes& attributes) {
  const auto found = attributes.find("_Unsigned");
  if (found == attributes.end() || !is_integer(stored)) return stored;
  const std::string& text = found->second.text;
  if (text == "true" || text == "True") return bits_dtype(stored);
  if (text != "false" && text != "False") return stored;
  return find_dtype(Kind::signed_integer, item_bytes(stored)).value_or(stored);
}

}  // namespace

class Conventions::Unpacked final : public ChunkSource {
 public:
  Unpacked(const Conventions& conventions, std::shared_ptr<const ChunkSource> packed)
      : ChunkSource({conventions.dtype_, packed->grid.shape, packed->grid.chunk_shape,
                     packed->grid.axis_order},
                    packed->name),
        rules_(conventions),
        packed_(std::move(packed)) {}

  void decode(const Dims& position, std::span<std::byte> to) const override {
    if (!rules_.change_values()) return packed_->decode(position, to);
    const CodecBuffer stored(packed_->grid.chunk_bytes());
    packed_->decode(position, stored.bytes());
    with_type(rules_.stored_, [&]<class T>(T) {
      const std::span from(reinterpret_cast<const T*>(stored.bytes().data()),
                           grid.chunk_shape.product());
      if (!rules_.is_packed_) return convert(from, to, [](T value) { return value; });
      grid.dtype == DType::float32 ? unpack<float>(from, to) : unpack<double>(from, to);
    });
  }

  void check_unchanged() const override { packed_->check_unchanged(); }

 private:
  template <class Real, class T>
  void unpack(std::span<const T> from, std::span<std::byte> to) const {
    convert(from, to,
            [scale = static_cast<Real>(rules_.scale_), offset = static_cast<Real>(rules_.offset_)](
                T value) { return cast<Real>(value) * scale + offset; });
  }

  /// One plain loop for each rule, so that each is a vector loop.
  template <class T, class ValueOf>
  void convert(std::span<const T> from, std::span<std::byte> to, const ValueOf& value_of) const {
    using Result = decltype(value_of(T{}));
    using Number = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    auto* results = reinterpret_cast<Result*>(to.data());
    std::ranges::transform(from, results, value_of);
    const auto missing = Floating<Result> ? cast<Result>(std::numeric_limits<float>::quiet_NaN())
                                          : from_bits<Result>(rules_.markers_.front());
    const auto mark = [&](uint64_t bits, auto is_missing) {
      const auto bound = cast<Number>(from_bits<T>(bits));
      for (size_t i = 0; i < from.size(); ++i)
        results[i] = is_missing(cast<Number>(from[i]), bound) ? missing : results[i];
    };
    for (const uint64_t marker : rules_.markers_) mark(marker, std::equal_to());
    if (const auto least = rules_.range_[0]) mark(*least, std::less());
    if (const auto greatest = rules_.range_[1]) mark(*greatest, std::greater());
  }

  Conventions rules_;
  std::shared_ptr<const ChunkSource> packed_;
};

Conventions::Conventions(DType stored, const Attributes& attributes, bool is_netcdf)
    : stored_(as_read(stored, attributes)),
      dtype_(stored_),
      is_logical_(attributes.contains(logical_attribute)) {
  if (stored == DType::boolean) return;
  take_packing(attributes);
  for (const char* name : {"_FillValue", "missing_value"}) {
    if (const Attribute* markers = numbers_called(attributes, name)) take_markers(*markers, stored);
  }
  // NetCDF's guide exempts bytes, whose range is too small to spare a value.
  if (is_netcdf && item_bytes(stored) > 1 && stored == stored_ &&
      !attributes.contains("_FillValue"))
    take_markers({{default_fill(stored)}}, stored);
  take_range(attributes, stored);
}

Scalar Conventions::default_fill(DType dtype) {
  if (!is_integer(dtype)) return Scalar(0x1.ep+122);
  const IntegerLimits limits = integer_limits(dtype);
  const int wide = item_bytes(dtype) == 8 ? 1 : 0;
  return limits.lowest < 0 ? Scalar(static_cast<int64_t>(limits.lowest + 1 + wide))
                           : Scalar(static_cast<uint64_t>(limits.highest - wide));
}

/// The result is float32 where that is the attributes' dtype, and holds every packed value.
void Conventions::take_packing(const Attributes& attributes) {
  DType real = item_bytes(stored_) <= (is_float(stored_) ? 4 : 2) ? DType::float32 : DType::float64;
  for (const auto& [name, factor] :
       {std::pair("scale_factor", &scale_), {"add_offset", &offset_}}) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) continue;
    const Attribute& given = found->second;
    if (given.numbers.size() != 1) fail(Status::format_error, "its ", name, " is not one number");
    const double neutral = std::exchange(*factor, given.numbers.front().real());
    is_packed_ = is_packed_ || *factor != neutral || is_float(given.numbers.front().dtype());
    if (given.dtype != DType::float32) real = DType::float64;
  }
  if (is_packed_) dtype_ = real;
}

std::optional<uint64_t> Conventions::bits_of(const Scalar& number, DType in_file) const {
  if (is_float(stored_)) {
    if (std::isnan(number.real())) return std::nullopt;
    const uint64_t bits = convert_bits(to_bits(number.real()), DType::float64, stored_);
    const bool overflows =
        std::isinf(Scalar::of_bits(bits, stored_).real()) && !std::isinf(number.real());
    return overflows ? std::nullopt : std::optional(bits);
  }
  const std::optional<int128> whole = number.whole();
  if (!whole || !(integer_limits(stored_).hold(*whole) || integer_limits(in_file).hold(*whole)))
    return std::nullopt;
  return convert_bits(static_cast<uint64_t>(*whole), DType::uint64, stored_);
}

void Conventions::take_markers(const Attribute& attribute, DType in_file) {
  for (const Scalar& number : attribute.numbers) {
    const std::optional<uint64_t> bits = bits_of(number, in_file);
    if (bits && std::ranges::count(markers_, *bits) == 0) markers_.push_back(*bits);
  }
}

void Conventions::take_range(const Attributes& attributes, DType in_file) {
  const Attribute* both = numbers_called(attributes, "valid_range");
  if (both && both->numbers.size() != 2) both = nullptr;
  for (const size_t end : {0, 1}) {
    const Attribute* given =
        both ? both : numbers_called(attributes, end == 0 ? "valid_min" : "valid_max");
    if (!given) continue;
    const Scalar& bound = given->numbers[both ? end : 0];
    // Some files give the range of the unpacked values, which their being floats betrays.
    if (is_packed_ && is_integer(stored_) && is_float(bound.dtype())) continue;
    range_.at(end) = bits_of(bound, in_file);
    if (is_float(dtype_) || !range_.at(end)) continue;
    // An integer needs a code, and the end of its dtype is out of range if anything is.
    const IntegerLimits limits = integer_limits(stored_);
    const uint64_t last = convert_bits(
        static_cast<uint64_t>(end == 0 ? limits.lowest : limits.highest), DType::uint64, stored_);
    if (range_.at(end) == last) {
      range_.at(end).reset();
    } else if (markers_.empty()) {
      markers_.push_back(last);
    }
  }
}

StoredArray Conventions::described(const Dims& shape) const {
  checked_bytes(shape, dtype_);
  StoredArray stored{dtype_, shape};
  if (is_integer(dtype_) && !markers_.empty())
    stored.missing.emplace(Scalar::of_bits(markers_.front(), dtype_), is_logical_, dtype_);
  return stored;
}

bool Conventions::change_values() const {
  return is_packed_ || range_[0] || range_[1] || markers_.size() > (is_float(dtype_) ? 0 : 1);
}

Array Conventions::applied_to(std::shared_ptr<const ChunkSource> source) const {
  return stored_array(std::make_shared<Unpacked>(*this, std::move(source)));
}

}  // namespace lx::io
