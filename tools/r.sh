# shellcheck shell=bash
# The R package. CMake stages its sources in build/r/longaxis, and R installs it in build/r/library.

r_tree=$build/r
r_test_packages=(r-cran-testthat r-cran-withr r-cran-matrix r-cran-matrixstats r-bioc-delayedarray plink2)
r_lint_packages=(r-cran-lintr r-cran-testthat clang-tidy-22 shellcheck)
# A background job starts with Ctrl-C ignored, which R 4.5 keeps, and a test sends one.
interruptible=(env --default-signal=INT)

prepare_r() {
  install_packages r-base-core make r-cran-bit64
}

build_r() {
  [[ $r_tree/installed.stamp -nt $r_tree/staged.stamp ]] && return
  say "Installing the R package into $r_tree/library"
  mkdir -p "$r_tree/library"
  MAKEFLAGS=-j$(nproc) r_quietly R CMD INSTALL --clean --library="$r_tree/library" "$r_tree/longaxis"
  touch "$r_tree/installed.stamp"
}

use_r() {
  export R_LIBS=$r_tree/library${R_LIBS:+:$R_LIBS}
}

test_r() (
  install_packages "${r_test_packages[@]}"
  say "R"
  cd "$r_tree/longaxis/tests" || exit
  LONGAXIS_TEST_LARGE=true "${interruptible[@]}" Rscript testthat.R
  say "R: the example, on a small file"
  Rscript "$root/examples/r/allele_frequencies.R" 20000 100
  say "R: the association example, against plink2"
  test_r_example plink2
)

# A .bed file past 2^32 genotypes, which takes 1.2 GB of disk and a few minutes.
test_r_large() {
  install_packages "${r_test_packages[@]}"
  say "R: the association example, past 2^32 genotypes"
  test_r_example large
}

# test_r_example NAME
test_r_example() {
  Rscript -e 'testthat::test_dir(commandArgs(TRUE)[1], commandArgs(TRUE)[2], reporter = "summary")' \
    "$root/tests/r" "$1"
}

# package_r FOLDER
package_r() (
  cd "$1" || exit
  r_quietly R CMD build "$r_tree/longaxis"
)

# install_r PREFIX
install_r() {
  local library=$1/lib/R/site-library
  mkdir -p "$library"
  MAKEFLAGS=-j$(nproc) r_quietly R CMD INSTALL --clean --library="$library" "$r_tree/longaxis"
}

# test_installed_r PREFIX
test_installed_r() {
  install_packages "${r_test_packages[@]}"
  say "R: the source package"
  package_r "$PWD"
  mkdir library nothing
  if PKG_CONFIG_LIBDIR=$PWD/nothing R CMD INSTALL --library=library longaxis_*.tar.gz &>refusal; then
    fail "the R package installed without the library"
  fi
  grep -q "needs pkg-config, and the longaxis C library" refusal ||
    fail "the R package does not say what to install"

  local options=(--no-manual)
  is_exhaustive || options+=(--no-tests) # test_r has run them, and the examples try the package
  # In an ASCII locale the check wants en_US.UTF-8, which a bare system lacks.
  LC_ALL=C.UTF-8 PKG_CONFIG_PATH=$1/lib/pkgconfig MAKEFLAGS=-j$(nproc) \
    "${interruptible[@]}" R CMD check "${options[@]}" longaxis_*.tar.gz
  if grep -E '^Status:.*(ERROR|WARNING)' longaxis.Rcheck/00check.log; then
    fail "R CMD check is not clean"
  fi
  R_LIBS=$PWD/longaxis.Rcheck expect_hdf5_in_r
}

expect_hdf5_in_r() {
  has_hdf5 || return 0
  Rscript -e 'stopifnot(sum(longaxis::lx_load(longaxis::lx_save(0:3, "r.h5"))) == 6)'
}

lint_r() (
  install_packages "${r_lint_packages[@]}"
  cd "$root" || exit
  say "lintr"
  Rscript -e 'options(lintr.linter_file = normalizePath("r/.lintr"))' \
    -e 'suppressMessages({library(longaxis); library(testthat)})' \
    -e 'invisible(source_test_helpers("r/tests/testthat", globalenv()))' \
    -e 'invisible(source_test_helpers("tests/r", globalenv()))' \
    -e 'others <- lapply(c("examples/r", "bench/r", "tests/r"), lintr::lint_dir)' \
    -e 'lints <- do.call(c, c(list(lintr::lint_package("r")), others))' \
    -e 'for (lint in lints) print(lint)' \
    -e 'quit(status = length(lints) > 0)'
  say "shellcheck and clang-tidy: R"
  shellcheck r/configure r/cleanup
  local flags=()
  eval "flags=($(pkg-config --cflags longaxis))"
  printf '%s\n' r/src/*.cpp | xargs -P "$(nproc)" -I{} \
    clang-tidy-22 --quiet --header-filter=/r/src/ {} -- -std=c++17 -Wall -Wextra \
    -Werror=conversion -Wno-sign-conversion "${flags[@]}" -iquote r/src -iquote "$r_tree/generated/src" \
    -isystem "$(Rscript -e 'cat(R.home("include"))')"
)

# r_quietly COMMAND...: shows the output only of a command that fails.
r_quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}
