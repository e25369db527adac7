# Every error is a longaxis_error, and has a class for its kind, such as longaxis_out_of_range.

fail <- function(..., status = "invalid argument") {
  parts <- lapply(list(...), function(part) if (is.numeric(part)) in_digits(part) else part)
  kind <- paste0("longaxis_", gsub("[ -]", "_", gsub("/| error", "", tolower(status))))
  error <- errorCondition(paste(unlist(parts), collapse = ""), class = c(kind, "longaxis_error"))
  without_temporaries(stop(error))
}

# The native code calls this with the library's message.
raise <- function(status, message, operator = NULL, subject = NULL) {
  if (status == "read-only") {
    message <- sub("; copy it to ", "; use lx_copy() to ", message, fixed = TRUE, useBytes = TRUE)
  }
  fail(if (is.null(operator)) message else restated(message, operator, subject), status = status)
}

refuse_operands <- function(shape, other) {
  fail("the operands are ", shape_text(shape), " and ", shape_text(other), ", which do not conform")
}

in_digits <- function(numbers) {
  format(numbers, digits = 15, scientific = 8, trim = TRUE)
}

shape_text <- function(shape) {
  paste(in_digits(shape), collapse = " x ")
}

described <- function(value) {
  if (is_array(value)) {
    "a longaxis array"
  } else if (is.null(value)) {
    "NULL"
  } else if (!is.atomic(value) || (is.object(value) && !is.integer64(value))) {
    paste("of class", class(value)[[1]])
  } else if (length(value) != 1) {
    paste(in_digits(length(value)), "values of type", typeof(value))
  } else if (is.character(value)) {
    encodeString(value, quote = '"')
  } else {
    in_digits(value)
  }
}

refuse <- function(value, name, wanted) {
  fail(name, " is ", described(value), ", but must be ", wanted)
}

# The library's message counts from 0, and of a mirrored operator it tells what the library saw.
restated <- function(message, operator, subject) {
  rewrite <- function(text, pattern, change) {
    matches <- gregexpr(pattern, text, perl = TRUE)
    regmatches(text, matches) <- lapply(regmatches(text, matches), vapply, change, "")
    text
  }
  shifted <- function(change) function(number) in_digits(change(as.double(number)))
  rank <- if (is.null(subject)) 0 else rank_of(subject)
  r_axis <- function(axis) if (axis < 0) -axis else if (operator$mirrored) rank - axis else axis + 1
  text <- rewrite(message, "(?<=axis |axis is |axis than )-?[0-9]+", shifted(r_axis))
  text <- rewrite(text, "(?<=position |array )[0-9]+", shifted(function(position) position + 1))
  text <- rewrite(text, "(?<=axes \\(|axes is \\()[-0-9, ]+", function(axes) {
    toString(vapply(strsplit(axes, ", ", fixed = TRUE)[[1]], shifted(r_axis), ""))
  })
  if (operator$mirrored) {
    lists <- c("axes", "axes is", paste(names(operator$types), "is")[operator$types == "counts"])
    not_a_list <- paste0("(?<!", lists, " \\()", collapse = "")
    text <- rewrite(text, paste0(not_a_list, "(?<=\\()[-0-9, ]+(?=\\))"), function(shape) {
      toString(rev(strsplit(shape, ", ", fixed = TRUE)[[1]]))
    })
  }
  text
}
