// One of R's subscripts, as the positions that it picks along an axis.
#pragma once

#include "elements.h"

namespace longaxis {

/// Evenly spaced numbers.
struct Run {
  lx_dim_t last() const { return first + (count - 1) * step; }

  lx_dim_t first = 0;
  lx_dim_t count = 0;
  lx_dim_t step = 1;
};

/// Positions count from 0.
struct Selection {
  enum class Kind : uint8_t {
    run,
    gap,        // `run`, of step 1, is all that is left out
    positions,  // `array` lists them
    mask,       // `array` has a bool for each
  };

  Kind kind = Kind::run;
  lx_dim_t count = 0;
  Run run;
  lx_array array = nullptr;
  /// If the subscript has NA, a bool for each position that is picked.
  lx_array absent = nullptr;
};

/// One for each axis, or one for all the elements.
struct Selections {
  /// Those whose selections are no runs. The ones that shrink x most come first.
  Dims scattered_axes(lx_array x) const;
  /// The view that the runs leave.
  lx_array within_runs(lx_array x) const;

  Selection items[LX_MAX_RANK];
  Dims counts;
  /// Whether each subscript is one positive number.
  bool are_positions = true;
};

/// Whether it is one positive number.
bool is_position(SEXP subscript);

/// `subscripts` is a list, and has no names among them. An empty one picks everything.
void select(Selections& selections, SEXP subscripts, const Typed& x);

Selection of_mask(lx_array mask, lx_array absent = nullptr);

// ---- picking.cpp ----

/// The same, less the places where the subscript was NA.
Selection without_absent(const Selection& selection);

/// Calls `visit(run, start)` on each run of a run or a gap. `start` counts the positions before it.
void for_each_run(const Selection& selection, FunctionRef<void(const Run&, lx_dim_t)> visit);

/// Spells out the positions of a run or a gap, for each block of a vector that has one for each.
void for_each_piece(const Selection& selection, lx_array vector,
                    FunctionRef<void(lx_array positions, lx_array block)> visit);

/// A view of the element that selections of one position each name.
lx_array element_at(lx_array x, const Selections& selections);

lx_array slice_along(lx_array x, lx_dim_t axis, const Run& run);
lx_array axis_first(lx_array x, lx_dim_t axis);
bool has_flat_view(lx_array x);

/// Copies what a selection that is no run picks along an axis.
lx_array picked(lx_array x, const Selection& selection, lx_dim_t axis);

}  // namespace longaxis
