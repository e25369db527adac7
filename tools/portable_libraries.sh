# shellcheck shell=bash
# The libraries that the portable build links. They are Debian 12's, whatever the host: those are
# the versions that the tests run on, and conda-forge lacks several of them for Arm.

# Their archives are linked in. The last three have none, but need only an old glibc.
portable_packages=(libblosc-dev libdeflate-dev libdlpack-dev libfast-float-dev libhdf5-dev libaec-dev
  libisal-dev liblz4-dev liblzf-dev libopenblas64-serial-dev libsleef-dev libsnappy-dev libzstd-dev
  nlohmann-json3-dev zlib1g-dev libisal2 liblzf1 libsleef3)

# debian_12 ARCHITECTURE APT_ARGUMENT...: apt-get on this system's mirrors, with a state of its own.
debian_12() {
  local state=$portable_tree/$1/apt
  local -A debian_names=([x86_64]=amd64 [aarch64]=arm64)
  local options=(-qq -o "APT::Architecture=${debian_names[$1]}" -o "APT::Architectures=${debian_names[$1]}"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$state"
    -o "APT::Sandbox::User=$(id -un)")
  if [[ ! -e $state/complete ]]; then
    mkdir -p "$state"/{lists,archives}/partial
    debian_12_sources >"$state/sources.list"
    apt-get "${options[@]}" update >&2
    touch "$state/complete"
  fi
  apt-get "${options[@]}" "${@:2}" >&2
}

debian_12_sources() {
  local label mirror kind
  local -A suites=([Debian]=bookworm [Debian-Security]=bookworm-security)
  for label in "${!suites[@]}"; do
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Label: $label" | sort -u | tail -n 1)
    [[ -n $mirror ]] || fail "apt knows no mirror of $label; run apt-get update on a Debian system"
    for kind in deb deb-src; do
      echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${suites[$label]} main"
    done
  done
}

# unpack_from_debian_12 ARCHITECTURE ROOT PACKAGE...: which leaves them in ROOT/downloads too.
unpack_from_debian_12() (
  local package
  mkdir -p "$2/downloads"
  cd "$2/downloads" || exit
  debian_12 "$1" download "${@:3}"
  for package in *.deb; do dpkg-deb --extract "$package" "$2"; done
)

# gather_portable_libraries ARCHITECTURE: into a root of their own, with their terms.
gather_portable_libraries() (
  local debian_root=$portable_tree/$1/libraries package
  [[ -e $debian_root/complete ]] && return
  say "Gathering Debian 12's libraries for $1"
  rm -rf "$debian_root"
  unpack_from_debian_12 "$1" "$debian_root" "${portable_packages[@]}"
  mkdir "$debian_root/licenses"
  cd "$debian_root/downloads" || exit
  # With no link to a shared library, the linker takes the archive.
  find "$debian_root" -type l \( -lname '/*' -o -xtype l \) -delete
  for package in *.deb; do
    cp "$debian_root/usr/share/doc/${package%%_*}/copyright" "../licenses/${package%%_*}.txt"
    # shellcheck disable=SC2016 # dpkg expands it
    dpkg-deb --show --showformat='${Package}: ${source:Package} ${source:Version}\n' "$package"
  done >../licenses/sources.txt
  # Debian has no archives of these. Its shared ones need a later glibc, OpenSSL or libstdc++.
  build_debian_source "$1" highway -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF -DBUILD_TESTING=OFF
  # We use only headers of that part, whose library takes minutes to build.
  cp -r highway/hwy/contrib "$debian_root/usr/include/hwy"
  build_debian_source "$1" libzip -DBUILD_{DOC,EXAMPLES,REGRESS,TOOLS}=OFF \
    -DENABLE_{BZIP2,GNUTLS,LZMA,MBEDTLS,OPENSSL}=OFF
  rm -r "$debian_root/downloads"
  touch "$debian_root/complete"
)

# build_debian_source ARCHITECTURE PACKAGE CMAKE_OPTION...
build_debian_source() {
  local debian_root=$portable_tree/$1/libraries
  debian_12 "$1" source --download-only "$2"
  # apt has checked the files against the archive's signature.
  dpkg-source --no-check --extract "$2"_*.dsc "$2" >/dev/null
  portable_cmake "$1" "$2" "$2/tree" -Wno-dev --no-warn-unused-cli --log-level=ERROR \
    -DBUILD_SHARED_LIBS=OFF -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_INSTALL_LIBDIR="lib/$1-linux-gnu" "${@:3}"
  DESTDIR=$debian_root cmake --build "$2/tree" --target install >/dev/null
  cp "$2/debian/copyright" "$debian_root/licenses/$2.txt"
  echo "$2: $2 $(dpkg-parsechangelog --file "$2/debian/changelog" --show-field Version)" \
    >>"$debian_root/licenses/sources.txt"
}
