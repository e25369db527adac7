# shellcheck shell=bash
# ./dev gpu --bundle: what a machine with a GPU, but none of our packages, needs beside the sources.

bundle_limit_mib=60

# needed_libraries FILE...: all but the C and C++ runtimes, which must be the other machine's own.
needed_libraries() {
  ldd "$@" | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u |
    grep -Ev '/(lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|cuda|longaxis)\.so|ld-linux)[^/]*$'
}

# The files of pytest and of what it imports. Which those are depends on its version.
pytest_modules() {
  "$python" -B - <<'END'
from importlib.util import find_spec

for name in ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "attr", "pygments"):
    if spec := find_spec(name):
        print(*spec.submodule_search_locations or [spec.origin], sep="\n")
END
}

# make_bundle FOLDER
make_bundle() {
  local libraries=("$build"/lib/liblongaxis{.so.1,_cuda.so,_emulated.so,_lapack.so}) size
  rm -rf "$1"
  mkdir -p "$1"/{lib,python,fallback}
  cp --dereference "${libraries[@]}" "$1/lib"
  needed_libraries "${libraries[@]}" | xargs -d '\n' cp --dereference -t "$1/lib"
  cp -r --dereference "$build/python/longaxis" "$1/python"
  pytest_modules | xargs -d '\n' cp -r --dereference -t "$1/fallback"
  find "$1" -name __pycache__ -prune -exec rm -r {} +
  size=$(du -sm --apparent-size "$1" | cut -f1)
  ((size < bundle_limit_mib)) || fail "the bundle has $size MiB, and must be under $bundle_limit_mib"
  say "Made $1 ($size MiB). Take it and the sources to a GPU, and run ./dev gpu there."
}
