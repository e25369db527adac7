# shellcheck shell=bash
# The Perl binding's part of ./dev. CMake stages the distribution, and MakeMaker builds it.

perl_stage=$build/perl
perl_test_packages=(pdl)
perl_lint_packages=(libperl-critic-perl clang-tidy-22)

prepare_perl() {
  install_packages perl make
}

build_perl() (
  cd "$perl_stage" || exit
  # The Makefile names every source, so it is made anew when they come or go.
  if [[ ! Makefile -nt Makefile.PL || ! Makefile -nt MANIFEST ]]; then
    rm -rf blib pm_to_blib
    perl Makefile.PL >/dev/null
  fi
  make --silent --jobs "$(nproc)" >/dev/null
)

use_perl() {
  export PERL5LIB=$perl_stage/blib/lib:$perl_stage/blib/arch${PERL5LIB:+:$PERL5LIB}
}

test_perl() (
  install_packages "${perl_test_packages[@]}"
  say "Perl"
  cd "$perl_stage" || exit
  prove --jobs "$(nproc)" t
  # One at a time, since each takes gigabytes.
  prove xt :: "$root/docs/perl.md"
)

# package_perl FOLDER
package_perl() {
  make --silent --directory "$perl_stage" dist >/dev/null
  mv "$perl_stage"/LongAxis-*.tar.gz "$1"
}

# install_perl PREFIX [MAKE_TARGET]
install_perl() {
  in_empty_folder install_perl_tarball "$@"
}

install_perl_tarball() {
  package_perl "$PWD"
  tar -xzf LongAxis-*.tar.gz --strip-components=1
  PKG_CONFIG_PATH=$1/lib/pkgconfig perl Makefile.PL INSTALL_BASE="$1" >/dev/null
  make --silent --jobs "$(nproc)" >/dev/null
  HARNESS_OPTIONS=j$(nproc) make --silent "${@:2}" pure_install | sed '/^Installing /d' >&2
}

# test_installed_perl PREFIX
test_installed_perl() {
  say "Perl: the tarball, against an installed library"
  install_perl "$1" test
  PERL5LIB=$1/lib/perl5 expect_long_array_in_perl
  PERL5LIB=$1/lib/perl5 expect_hdf5_in_perl
}

expect_hdf5_in_perl() {
  has_hdf5 || return 0
  perl -MLongAxis=:all -e 'save("perl.h5", arange(4)); exit(load("perl.h5")->sum->item != 6)'
}

expect_long_array_in_perl() {
  perl -MLongAxis=zeros -e 'exit(zeros([ 2**32 + 9 ], dtype => "int8")->size != 4294967305)'
}

lint_perl() (
  install_packages "${perl_lint_packages[@]}"
  cd "$root" || exit
  say "perlcritic"
  perlcritic --quiet --profile perl/.perlcriticrc perl examples/perl bench/perl
  say "podchecker"
  grep -rlZ '^=head1' "$perl_stage"/{lib,examples} | xargs -0 podchecker -warnings -warnings >/dev/null
  say "clang-tidy, for Perl"
  local flags=()
  eval "flags=($(pkg-config --cflags longaxis) $(perl -MExtUtils::Embed -e ccopts))"
  printf '%s\n' perl/src/*.c | xargs -P "$(nproc)" -I {} \
    clang-tidy-22 --quiet --header-filter=/perl/src/ {} -- -DPERL_NO_GET_CONTEXT \
    -Wall -Wextra -Wshorten-64-to-32 "${flags[@]/#-I/-isystem}" -iquote "$perl_stage/src"
)
