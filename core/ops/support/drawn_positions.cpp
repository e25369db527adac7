#include "ops/support/drawn_positions.h"

#include <cmath>

#include "math/feistel.h"
#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

Array generated(const Generator& generator, int64_t count, DType dtype, Device device) {
  Array values = allocate({count}, dtype, device);
  backend(device).generate(generator, values);
  return values;
}

RandomStream advanced(const RandomStream& stream, int64_t count) {
  return {stream.seed, stream.offset + count};
}

/// Weights as whole numbers of tickets. Their running totals are exact, so every device finds the
/// same holder of a ticket, and a weight of 0 holds none. Of many weights, only the totals of
/// groups are kept, and those within a group are worked out when one of its tickets is drawn.
class Lottery {
 public:
  explicit Lottery(const Array& weights)
      : weights_(weights),
        group_(ceil_div(weights.size(), kept_slabs * slab_elements(weights.device()))),
        starts_(zeros({weights.size() / group_ + 1}, DType::int64, Order::row_major,
                      weights.device(), {})) {
    const Preparation preparation;
    const double whole = total_of(weights, DType::float64).real();
    unit_ = std::exp2(std::min(std::round(std::log2(whole)), 1023.0));
    const int64_t most = round_up(slab_elements(weights.device()), group_);
    for_each_flat_slab(weights.shape(), most, [&](const Slab& slab) {
      const Array ends = running_tickets(slab.of(weights));
      add(ends, Scalar(tickets_), ends);
      tickets_ = integer_at(ends, {-1});
      const int64_t groups = ends.size() / group_;
      assign(sliced(starts_, 0, {slab.first / group_ + 1, 1, groups}), {},
             sliced(ends, 0, {group_ - 1, group_, groups}));
    });
  }

  int64_t tickets() const { return tickets_; }
  int64_t group() const { return group_; }

  /// The position of the weight that holds each of a vector of tickets.
  Array holders(const Array& drawn) const {
    Array groups =
        searchsorted(sliced(starts_, 0, 1, starts_.size()), drawn, SearchSide::right, {}, {});
    if (group_ == 1) return groups;
    const Array firsts = multiply(groups, Scalar(group_), {});
    const Array members = add(column(firsts), counting(0, group_, drawn.device()), {});
    minimum(members, Scalar(weights_.size() - 1), members);  // the last group may be short
    const Array rest = subtract(drawn, take(starts_, groups, {}, {}), {});
    const Array passed =
        greater(running_tickets(take(weights_, members, {}, {})), column(rest), {});
    return add(firsts, argmax(passed, Dims{1}, false, {}, {}), {});
  }

 private:
  static constexpr int64_t kept_slabs = 4;

  static Array column(const Array& vector) {
    return reshape(vector, {-1, 1}, Order::row_major, {});
  }

  Array running_tickets(const Array& weights) const {
    const Array shares = astype(weights, DType::float64, {});
    multiply(divide(shares, Scalar(unit_), shares), Scalar(0x1p58), shares);
    return cumsum(shares, -1, DType::int64, false, {}, false, {});
  }

  Array weights_;
  int64_t group_;
  Array starts_;
  /// The power of two nearest the sum, whose last bits differ between devices.
  double unit_ = 1;
  int64_t tickets_ = 0;
};

/// The positions that finish first when each takes an exponential time over its weight:
/// Efraimidis and Spirakis, "Weighted random sampling with a reservoir" (2006).
Array first_to_finish(const Array& weights, int64_t count, const RandomStream& stream) {
  const Device device = weights.device();
  Array log_times = allocate({0}, DType::float64, device);
  Array leaders = allocate({0}, DType::int64, device);
  const int64_t most = std::max(count, slab_elements(device));
  for_each_flat_slab(weights.shape(), most, [&](const Slab& slab) {
    const int64_t size = slab.shape[0];
    const Array times =
        generated(Exponential{advanced(stream, slab.first), 1}, size, DType::float64, device);
    const Array speeds = astype(slab.of(weights), DType::float64, {});
    subtract(log(times, times), log(speeds, speeds), times);
    const auto [best, places] =
        topk(concat({log_times, times}, 0, {}), count, 0, false, {}, {}, {});
    log_times = best;
    leaders = take(concat({leaders, counting(slab.first, size, device)}, 0, {}), places, 0, {});
  });
  return leaders;
}

}  // namespace

void DrawnPositions::for_each_part(Visitor visit) const {
  // `positions(first, count)` gives a vector.
  const auto in_slabs = [&](int64_t most, const auto& positions) {
    for_each_flat_slab(shape, most, [&](const Slab& slab) {
      const Array flat = positions(slab.first, slab.shape.product());
      visit(slab, reshape(flat, slab.shape, Order::row_major, {}));
    });
  };
  const auto below = [&](int64_t bound, int64_t first, int64_t count) {
    return generated(RandomIntegers{advanced(stream, first), 0, static_cast<uint64_t>(bound)},
                     count, DType::int64, device);
  };
  const int64_t most = slab_elements(device);
  if (weights && replace) {
    const Lottery lottery(*weights);
    in_slabs(ceil_div(most, lottery.group()), [&](int64_t first, int64_t count) {
      return lottery.holders(below(lottery.tickets(), first, count));
    });
  } else if (weights) {
    Array all = first_to_finish(*weights, shape.product(), stream);
    in_slabs(all.size(), [&](int64_t, int64_t) { return all; });
  } else if (replace) {
    in_slabs(most, [&](int64_t first, int64_t count) { return below(population, first, count); });
  } else {
    Permutation order = feistel::permutation_of(population, stream);
    in_slabs(most, [&](int64_t first, int64_t count) {
      order.first = first;
      return generated(order, count, DType::int64, device);
    });
  }
}

}  // namespace lx::ops
