# The Ops group. Results have the values that base R gives, so nothing wraps and NA spreads.

arithmetic_kernels <- c("+" = "add", "-" = "subtract", "*" = "multiply", "/" = "divide")
division_kernels <- c("%/%" = "floor_divide", "%%" = "remainder")
comparison_kernels <- c(
  "==" = "equal", "!=" = "not_equal", "<" = "less", "<=" = "less_equal",
  ">" = "greater", ">=" = "greater_equal"
)

utils::globalVariables(".Generic")

Ops.longaxis <- function(e1, e2) {
  if (nargs() == 1) {
    return(if (.Generic == "!") e1 == FALSE else e1 * if (.Generic == "-") -1L else 1L)
  }
  if (.Generic == "^" && is_scalar(e2) && isTRUE(e2 == 2) && !is_wide(dtype_of(e1))) {
    return(map_doubles(e1, "square"))
  }
  operands <- conformed(e1, e2)
  if (.Generic %in% names(arithmetic_kernels)) {
    arithmetic(.Generic, operands)
  } else if (.Generic %in% names(comparison_kernels)) {
    comparison(comparison_kernels[[.Generic]], operands)
  } else if (.Generic %in% c("&", "|")) {
    logic(.Generic, operands)
  } else if (.Generic == "^") {
    float_arithmetic("pow", "^", operands)
  } else {
    whole_division(.Generic, operands)
  }
}

# Against another class with methods, such as integer64.
chooseOpsMethod.longaxis <- function(x, y, mx, my, cl, reverse) {
  TRUE
}

# Two arrays on one device, of which one has the result's shape and the other its leading axes.
conformed <- function(e1, e2) {
  model <- if (is_longaxis(e1)) e1 else e2
  operands <- lapply(list(e1, e2), function(value) {
    if (is_longaxis(value)) value else moved_beside(plain_operand(value), model)
  })
  sizes <- vapply(operands, length, 0)
  ranks <- vapply(operands, rank_of, 0)
  larger <- base::order(sizes == 1, -ranks, -sizes)[[1]]
  shape <- shape_of(operands[[larger]])
  other <- operands[[3 - larger]]
  leading <- shape[seq_len(leading_axes(shape_of(other), shape) %||% fail(
    "the operands are ", shape_text(shape_of(operands[[1]])), " and ",
    shape_text(shape_of(operands[[2]])), ", but one must have the leading axes of the other"
  ))]
  operands[[3 - larger]] <- reshaped(other, c(leading, rep(1, length(shape) - length(leading))))
  structure(operands, shape = shape)
}

# How many axes of `shape` an operand spans, or NULL if it would be recycled in another way.
leading_axes <- function(own, shape) {
  if (prod(own) == 1) {
    0
  } else if (length(own) == 1 && own %in% cumprod(shape)) {
    max(base::which(own == cumprod(shape)))
  } else if (identical(own, shape[seq_along(own)])) {
    length(own)
  }
}

# A whole number takes the narrowest dtype, so that it does not widen the result.
plain_operand <- function(value) {
  whole <- is_scalar(value) && is.numeric(value) && !is.object(value) && is_whole(value) &&
    1 / value != -Inf
  dtype <- if (whole) narrowest_signed(value) %||% "int64"
  if (is.null(dtype)) {
    return(as_operand(value, "an operand"))
  }
  typed(core("full", 1, value, c_dtype(dtype)), element_type(dtype, typeof(value)))
}

map_operands <- function(operands, type, name, compute) {
  map_blocks(lapply(operands, expanded, attr(operands, "shape")), type, name, compute)
}

any_missing <- function(operands) {
  anyNA(operands[[1]]) || anyNA(operands[[2]])
}

either_missing <- function(a, b) {
  or(missing_mask(a), missing_mask(b))
}

with_na <- function(values, absent, type) {
  core("where", absent, filled(na_value(type, "the result"), type$dtype, values), values)
}

comparison <- function(kernel, operands) {
  has_na <- any_missing(operands)
  may_round <- may_round_integers(operands)
  if (!has_na && !may_round) {
    return(core(kernel, operands[[1]], operands[[2]]))
  }
  type <- logical_type(has_na)
  map_operands(operands, type, kernel, function(a, b) {
    values <- if (may_round) compared_exactly(kernel, a, b) else core(kernel, a, b)
    if (has_na) with_na(values, either_missing(a, b), type) else values
  })
}

# The library compares a 64-bit integer with a float in float64.
may_round_integers <- function(operands) {
  dtypes <- vapply(operands, dtype_of, "")
  any(is_float(dtypes)) && any(is_wide(dtypes)) &&
    !lies_within(operands[is_wide(dtypes)][[1]], exact_limit)
}

# Rounding can only make a false tie. The float is then whole, so it is compared as an integer,
# unless it is the power of two just past the dtype's range.
compared_exactly <- function(kernel, a, b) {
  dtype <- Find(is_wide, c(dtype_of(a), dtype_of(b)))
  beyond <- limits_of(dtype)[[2]] + 1
  is_past <- function(x) {
    if (is_wide(dtype_of(x))) FALSE else core("greater_equal", cast(x, "float64"), beyond)
  }
  of_ties <- core(
    "where", or(is_past(a), is_past(b)), core(kernel, is_past(a), is_past(b)),
    computed_as(dtype, kernel, a, b)
  )
  core("where", core("equal", a, b), of_ties, core(kernel, a, b))
}

# pmin() and pmax().
parallel_extremes <- function(kernel, values, na.rm) {
  na.rm <- check_flag(na.rm, "na.rm")
  if (length(values) == 1) {
    return(lx_copy(values[[1]]))
  }
  first <- match(TRUE, vapply(values, is_longaxis, NA))
  Reduce(init = values[[first]], x = values[-first], f = function(best, value) {
    operands <- conformed(best, value)
    type <- joined_type(operands)
    if (type$r_type == "logical") type <- element_type("int8", na_code = type$na_code)
    has_na <- any_missing(operands)
    map_operands(operands, type, kernel, function(a, b) {
      blocks <- lapply(list(a, b), block_as, type, "an operand")
      values <- core(kernel, blocks[[1]], blocks[[2]])
      if (!has_na) {
        return(values)
      }
      if (na.rm) blocks <- rev(blocks)
      values <- core("where", missing_mask(a), blocks[[1]], values)
      core("where", missing_mask(b), blocks[[2]], values)
    })
  })
}

# One TRUE decides `|`, and one FALSE decides `&`, even beside an NA.
logic <- function(symbol, operands) {
  if (!any_missing(operands)) {
    return((if (symbol == "|") or else and)(operands[[1]], operands[[2]]))
  }
  decides <- function(x) {
    and(core(if (symbol == "|") "not_equal" else "equal", x, FALSE), not(missing_mask(x)))
  }
  type <- logical_type(with_na = TRUE)
  map_operands(operands, type, symbol, function(a, b) {
    decided <- or(decides(a), decides(b))
    values <- if (symbol == "|") decided else not(decided)
    with_na(values, and(either_missing(a, b), not(decided)), type)
  })
}
