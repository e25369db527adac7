// Arrays that agree are read once. Each further fact about those that do not takes a pass.
#include "commands.h"
#include "dims.h"
#include "meter.h"
#include "output.h"

namespace lx::cli {
namespace {

/// Each call makes its own expression, since one that is read again may be stored.
class Comparison {
 public:
  Comparison(Array a, Array b, Tolerance tolerance)
      : a_(std::move(a)), b_(std::move(b)), tolerance_(tolerance) {}

  Array disagreements() const {
    Array apart = differ(a_, b_);
    if (tolerance_.absolute > 0 || tolerance_.relative > 0) {
      const Array gap = distance(a_, b_);
      const Array allowed = tolerance_.absolute + tolerance_.relative * abs(astype(b_, float64));
      apart = apart & !((gap <= allowed) & isfinite(gap));
    }
    return where(either_is_missing(), is_missing(a_) != is_missing(b_), apart);
  }

  /// NaN where the two agree, or one is missing.
  Array distances() const {
    return where(disagreements() & !either_is_missing(), distance(a_, b_), NAN);
  }

 private:
  Array either_is_missing() const { return is_missing(a_) | is_missing(b_); }

  Array a_;
  Array b_;
  Tolerance tolerance_;
};

Fields differences(const Input& a, const Input& b, Tolerance tolerance) {
  const Dims shape = a.array().shape();
  if (shape != b.array().shape())
    return {{"shape_a", shape_cell(shape)}, {"shape_b", shape_cell(b.array().shape())}};

  const Comparison comparison(a.array(), b.array(), tolerance);
  const auto watching = [&](const char* task, const auto& call) {
    return Meter::watching(task, bytes_of(a.array()) + bytes_of(b.array()), call)
        .template item<int64_t>();
  };
  const int64_t count =
      watching("comparing", [&] { return count_nonzero(comparison.disagreements()); });
  if (count == 0) return {};

  Fields fields{{"elements", integer_cell(a.array().size())}, {"different", integer_cell(count)}};
  const auto value_in = [&](const Input& input, const Dims& index) {
    const Array value = element_at(input.array(), index);
    // 0.1 in float32 is not 0.1 in float64, and must not look it.
    const bool needs_all_digits = is_float(value.dtype()) && a.array().dtype() != b.array().dtype();
    return cells_of(needs_all_digits ? astype(value, float64) : value)[0];
  };
  const auto describe = [&](const std::string& which, const Dims& index) {
    fields.push_back({which + "_position", position_cell(a.selection().file_index(index))});
    fields.push_back({which + "_a", value_in(a, index)});
    fields.push_back({which + "_b", value_in(b, index)});
  };
  describe("first", index_at(watching("finding the first",
                                      [&] { return argmax(comparison.disagreements()); }),
                             shape));
  const int64_t largest = watching("finding the largest",
                                   [&] { return argmax(comparison.distances(), {.skip = NAN}); });
  if (largest < 0) return fields;
  const Dims index = index_at(largest, shape);
  fields.push_back(
      {"largest", statistic_cell(element_at(comparison.distances(), index).item<double>())});
  describe("largest", index);
  return fields;
}

}  // namespace

bool diff(const Input& a, const Input& b, Tolerance tolerance, Style style) {
  Fields fields = differences(a, b, tolerance);
  const bool agree = fields.empty();
  if (style == Style::json) fields.insert(fields.begin(), {"same", truth_cell(agree)});
  style == Style::json ? print_json(fields) : print(fields);
  return agree;
}

}  // namespace lx::cli
