# A line on the console during long calls. Native code calls show_progress() and hide_progress().

progress <- new.env()

show_progress <- function(name, fraction, elapsed) {
  delay <- getOption("longaxis.progress_delay", if (interactive()) 2 else Inf)
  if (isTRUE(elapsed >= delay)) {
    line <- sprintf("%s: %3.0f%%", name, floor(100 * fraction))
    if (!identical(line, progress$line)) cat("\r", line, sep = "", file = stderr())
    progress$line <- line
  }
}

hide_progress <- function() {
  if (!is.null(progress$line)) {
    cat("\r", strrep(" ", nchar(progress$line)), "\r", sep = "", file = stderr())
    progress$line <- NULL
  }
}
