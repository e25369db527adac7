// What R calls besides the functions of longaxis.h. SWIG wraps both.
#pragma once

#include "bridge.h"

namespace longaxis {

// ---- altrep.cpp and r_copies.cpp ----

SEXP register_classes(SEXP dll_info);
SEXP new_piece(SEXP description);
SEXP refuse_past_budget(lx_dim_t count, lx_dim_t item_bytes);

// ---- vectors.cpp and temporaries.cpp ----

SEXP has_array(SEXP x);
SEXP array_shape(SEXP x);
SEXP array_length(SEXP x);
bool is_array_recorded(SEXP x);

/// These change x in place, so they are for an array that nobody else has yet.
SEXP retyped(SEXP x, SEXP type);
SEXP set_attribute(SEXP x, const char* name, SEXP value);

/// See [borrowing] in array.h. `borrow_each` changes the list that it is given.
SEXP borrowed(SEXP x);
SEXP borrow_each(SEXP list);
SEXP published(SEXP x);

SEXP free_array(SEXP x);

/// Evaluates the frame's `work`, and frees the arrays that it makes, except its value.
SEXP with_temporaries(SEXP frame);
SEXP without_temporaries(SEXP frame);
SEXP lasting(SEXP x);

/// Another array of the same elements, as `dim<-` gives it.
SEXP with_shape(SEXP x, lx_dims shape);

/// One that opens its file on first use or, without a file, has been freed.
SEXP unopened_array(SEXP type, lx_dims shape, SEXP file);

// ---- operands.cpp and math.cpp ----

/// Whether it is an array, or numbers that mean no more than their values.
bool is_operand(SEXP value);

/// NULL unless both are such, and one is an array.
SEXP operate(const char* symbol, SEXP e1, SEXP e2);
SEXP parallel_extreme(const char* kernel, SEXP e1, SEXP e2, bool na_rm);
/// ifelse(), for a logical test, and values that recycle as operands do.
SEXP choose_elements(SEXP test, SEXP yes, SEXP no);
bool has_truth_value(SEXP test, bool value);
SEXP recycle(SEXP x, lx_dim_t count);

/// A kernel that has the name of R's function, with base R's special values or with its own.
SEXP math_function(const char* name, SEXP x);
SEXP map_doubles(const char* name, SEXP x);

/// Calls an R function on the doubles of each block.
SEXP map_in_r(const char* name, SEXP x, SEXP compute);
SEXP signs(SEXP x, SEXP r_type);

// ---- blocks.cpp ----

SEXP elements_in_block();

/// Calls visit(starts, counts), and frees the arrays that it makes.
SEXP visit_blocks(lx_array x, const char* name, SEXP visit);

// ---- calls.cpp, devices.cpp and dlpack.cpp ----

SEXP prepare_calls(SEXP name_space);
SEXP describe_device(lx_device device);
SEXP export_tensor(SEXP array, SEXP stream, bool legacy);
SEXP import_tensor(SEXP tensor);

// ---- elements.cpp ----

/// A new array, from an array or an R vector.
SEXP convert(SEXP x, SEXP type, const char* name);
SEXP make_operand(SEXP value, const char* name);
SEXP read_values(SEXP x, SEXP r_type);
SEXP refuse_rounding(SEXP x);
SEXP read_bytes(lx_array x, lx_dim_t offset, lx_dim_t count);
SEXP write_bytes(SEXP x, lx_dim_t offset, SEXP bytes);

// ---- invoke.cpp and operators.cpp ----

/// Gives a list of results.
SEXP invoke(const char* name, SEXP arguments);

/// Gives the first. With `keeps_type`, it has the type of the first argument.
SEXP invoke_once(const char* name, SEXP arguments, bool keeps_type);

/// An lx_* function. It changes the list that it is given, and gives NULL for a result in an `out`.
SEXP run_operator(SEXP declaration, SEXP given);

// ---- labels.cpp ----

SEXP labels_of(SEXP x);

/// These change an array in place, so they are for one that nobody else has yet. The second does
/// nothing if the model has another size or number of axes.
SEXP labelled(SEXP x, SEXP labels);
SEXP labelled_like(SEXP x, SEXP model);

/// The same, with the other attributes of a model that is an array.
SEXP attributed_like(SEXP x, SEXP model);

// ---- mappings.cpp and members.cpp ----

/// What tells a file from one that has taken its place, or NULL if there is none.
SEXP file_identity(const char* path);
SEXP mark_as_mapped(SEXP x, SEXP file);
SEXP mapped_file(SEXP x);
/// In elements, from the first that the file was opened as. NULL if that cannot be told.
SEXP offset_in_file(SEXP x);
SEXP strided_view(SEXP x, lx_dim_t offset, lx_dims shape, lx_dims strides, bool read_only);

/// A view whose missing-value code the library knows, and so records in a file.
SEXP with_code_for_file(SEXP x);
SEXP create_file(const char* path, lx_dims shape, SEXP type, lx_order order, bool overwrite);
SEXP save_all(const char* path, SEXP arrays, bool compress, lx_metadata metadata, lx_dims chunks);

// ---- missing.cpp ----

SEXP has_missing(SEXP x);
SEXP find_missing(SEXP x);
SEXP find_nan(SEXP x);
SEXP count_missing(SEXP x);
SEXP count_nan(SEXP x);
SEXP lines_have_missing(SEXP x, lx_dims axes);

// ---- ownership.cpp and references.cpp ----

SEXP count_holders(SEXP x);
bool is_foreign(SEXP x);
bool is_exposed(SEXP x);
bool writes_through(SEXP x);
SEXP become_only_holder(SEXP x);
SEXP take_own_copy(SEXP x);
bool was_replaced_after(SEXP input, SEXP y);

/// Whether no variable has the storage of x, but the one that is being assigned to. It empties the
/// list of frames.
bool is_only_variable(SEXP x, SEXP frames);

/// R duplicates a variable's array for `[<-` if it may be shared, and the variable keeps the
/// original until the end. If that is this variable, it gets a duplicate too, the stand-in, so that
/// the collector can tell whether anything else has the original.
bool give_stand_in(SEXP x, const char* name, SEXP environment);
SEXP clear_last_value(SEXP x);

// ---- frames.cpp, selections.cpp, extraction.cpp and replacement.cpp ----

/// The methods, given their own frames and their callers'. `is_single` stands for `[[`.
SEXP extract_in(SEXP frame, SEXP caller, bool is_single);
SEXP replace_in(SEXP frame, SEXP caller, bool is_single);
bool is_in_base_r(SEXP frame);

/// The first, the count and the step of an lx_range or of evenly spaced whole numbers, or NULL.
SEXP progression_of(SEXP positions, lx_dim_t extent);
SEXP extract_elements(SEXP x, SEXP subscripts, bool drop);

/// Gives NULL once x has been written to, or else an array of a wider type to take its place.
SEXP replace_elements(SEXP x, SEXP subscripts, SEXP value, SEXP caller);

// ---- joining.cpp, reductions.cpp, sets.cpp and sorting.cpp ----

/// The elements of one or more arrays and R vectors, as a vector. NULL adds none.
SEXP join(SEXP values);

/// "min" or "max", as an R vector that is empty if there is nothing to choose from.
SEXP extreme(SEXP x, const char* kernel, bool na_rm);

/// "any" or "all", as one of R's logicals.
SEXP truth(SEXP x, const char* kernel, bool na_rm);

/// As R vectors that count from 1. The kernel is "argmin" or "argmax".
SEXP extreme_position(SEXP x, const char* kernel);
SEXP true_positions(SEXP x);

/// Along axes that count from 0, or with NULL over everything. It is an array only if tracked.
SEXP reduce_lines(SEXP x, const char* kernel, SEXP axes, bool na_rm);
SEXP running_totals(SEXP x);

/// Where each distinct element first occurs, from 0 and in rising order.
SEXP first_positions(SEXP x);
SEXP membership(SEXP x, SEXP table);
SEXP sort_elements(SEXP x, bool decreasing, SEXP na_last);
SEXP order_by(SEXP keys, SEXP decreasing, SEXP na_last);

// ---- product.cpp and variance.cpp ----

/// Of arrays and R vectors. Only a matrix is transposed, since a vector conforms either way.
SEXP multiply_matrices(SEXP x, SEXP y, bool transpose_x, bool transpose_y);

/// An array only if x is tracked.
SEXP flat_variance(SEXP x, bool na_rm);

// ---- types.cpp and views.cpp ----

/// What "transpose" or "flip" makes of x once it has some shape. The axes count from 0.
SEXP read_only_view(SEXP x, const char* name, lx_dims shape, SEXP axes);

SEXP array_type(SEXP x);
SEXP array_dtype(SEXP x);
SEXP array_r_type(SEXP x);
SEXP array_code(SEXP x);
SEXP describe_dtypes();

}  // namespace longaxis
