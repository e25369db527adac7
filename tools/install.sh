# shellcheck shell=bash
# What ./dev needs from the system, by Debian's names, and how it is installed.

build_packages=(g++ cmake ninja-build python3 pkgconf libhwy-dev libdlpack-dev libzip-dev
  nlohmann-json3-dev libsleef-dev libblosc-dev libdeflate-dev libfast-float-dev libhdf5-dev
  libcli11-dev libisal-dev liblzf-dev libopenblas64-serial-dev libzstd-dev)
test_packages=("${build_packages[@]}" catch2 libboost-context-dev python3-numpy python3-pytest
  python3-pytest-xdist python3-h5py python3-netcdf4 procps libjemalloc2)
packaging_packages=(dpkg-dev file)
# Debian 12 and 13 both have these versions. clang-tidy skips system headers from 21 on.
lint_packages=(git clang-format-19 clang-tidy-22 libomp-22-dev libclang-rt-22-dev mypy
  shellcheck)
# From conda-forge. Its cuda-nvcc would bring a host compiler too, where the system's is wanted.
cuda_packages=(cuda-version=13.0 cuda-nvcc-impl cuda-cudart-static cuda-cccl)

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt. It needs its equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "${missing[@]}" >&2
}

# install_from_conda_forge NAME PACKAGE...: into build/tools/NAME, for what Debian lacks.
install_from_conda_forge() {
  local prefix=$build/tools/$1
  [[ -e $prefix/complete ]] && return
  command -v micromamba >/dev/null || fail "micromamba is needed to install ${*:2} from conda-forge"
  say "Installing ${*:2} from conda-forge into $prefix"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${@:2}" >&2
  touch "$prefix/complete"
}
