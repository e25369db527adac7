# Work that the library cannot defer goes block by block, so that its temporaries stay small.

block_size <- function() {
  native(R_swig_elements_in_block)
}

# Frees every array that `work` makes, except its value, without waiting for the collector.
# So no outside promise may be forced within it, if that makes an array which is to last.
with_temporaries <- function(work) {
  native(R_swig_with_temporaries, environment())
}

# For work that may run a user's handlers, whose arrays are to last.
without_temporaries <- function(work) {
  native(R_swig_without_temporaries, environment())
}

# Takes an array out of the temporaries, so that it lasts until the collector finds it.
lasting <- function(x) {
  native(R_swig_lasting, x)
}

# Calls visit(starts, counts) on each block, and frees the arrays that it makes.
for_each_block <- function(x, name, visit) {
  native(R_swig_visit_blocks, x, name, visit)
}
