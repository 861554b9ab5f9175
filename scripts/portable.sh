# shellcheck shell=bash
# Sourced by the scripts that build for other systems than this one. docs/releases.md describes the builds.

# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"

portable=$root/build/portable
tools=${PORTABLE_TOOLS:-$portable/tools}
version=$(sed -n 's/.*EXTRAE_SDK_VERSION "\(.*\)"/\1/p' "$root/include/extrae/version.h")
this_platform=linux-$(uname -m)
# As the jar names them.
read -ra platforms <<<"${PORTABLE_PLATFORMS:-linux-x86_64 linux-aarch64 linux-x86_64-musl linux-aarch64-musl}"

processor_of() { cut -d - -f 2 <<<"$1"; }

debian_architecture_of() { if [[ $1 == *x86_64* ]]; then echo amd64; else echo arm64; fi; }

# Prints what this machine lacks for a portable build, and fails if that is nothing.
lacks_for_portable() {
  if ! command -v micromamba >/dev/null; then
    echo "micromamba, which installs the compilers from conda-forge"
  elif ! grep -qsx ID=debian /etc/os-release; then
    echo "Debian, whose packages give the libraries for both processors"
  else
    return 1
  fi
}

# With lists of its own, so that it knows both processors' packages and leaves the machine's as they are.
foreign_apt() {
  local options=(-o "Dir::State=$tools/apt" -o "Dir::Cache=$tools/apt" -o Dir::State::status=/dev/null
    -o "APT::Architectures=amd64,arm64" -o "APT::Sandbox::User=$(id -un)")
  if [[ ! -f $tools/apt/updated ]]; then
    mkdir -p "$tools"/apt/{lists,archives}/partial
    apt-get "${options[@]}" update -qq || true
    touch "$tools/apt/updated"
  fi
  "$1" "${options[@]}" "${@:2}"
}

# unpack_packages DIRECTORY PLATFORM PACKAGE...
unpack_packages() {
  local directory=$1 architecture file downloads
  architecture=$(debian_architecture_of "$2")
  shift 2
  mkdir -p "$directory"
  downloads=$(mktemp -d -p "$tools")
  # The next attempt gets new lists, since Debian removes a package's file when it has a newer one.
  (cd "$downloads" && foreign_apt apt-get download -qq -o "APT::Architecture=$architecture" "$@") || { rm -rf "$tools/apt" "$downloads" && return 1; }
  for file in "$downloads"/*.deb; do dpkg-deb -x "$file" "$directory"; done
  rm -r "$downloads"
}

install_gcc() {
  local name=linux-aarch64 triplet
  [[ $1 == aarch64 ]] || name=linux-64
  triplet=$1-conda-linux-gnu
  [[ -x $tools/gcc/bin/$triplet-g++ ]] && return
  local verb=create
  [[ ! -d $tools/gcc/conda-meta ]] || verb=install
  micromamba "$verb" --quiet --yes --prefix "$tools/gcc" --channel conda-forge "gxx_impl_$name=14.3.0" "sysroot_$name=2.17"
  # With this file gcc writes its own folder into the run path of all that it links.
  rm -f "$tools/gcc/lib/gcc/$triplet"/*/specs
}

# Zig's compiler is clang, with musl's headers and a C++ library for it. No registry has such a gcc.
install_zig() {
  install_python_tools
  [[ -x $tools/zig/ziglang/zig ]] || "$test_build/python/bin/pip" install --quiet --target "$tools/zig" ziglang==0.15.2
  local language
  for language in cc c++; do
    [[ -x $tools/zig/$1-$language ]] && continue
    printf '#!/bin/sh\nZIG_GLOBAL_CACHE_DIR="%s" exec "%s" %s -target %s-linux-musl -dynamic -g0 -fno-sanitize=undefined "$@"\n' \
      "$tools/zig/cache" "$tools/zig/ziglang/zig" "$language" "$1" >"$tools/zig/$1-$language"
    chmod +x "$tools/zig/$1-$language"
  done
}

# Headers and static libraries. Those of MPI, PAPI, hwloc and libunwind give only their headers to the result.
install_libraries() {
  local platform=$1 prefix=$tools/$1 processor python
  [[ -f $prefix/installed ]] && return
  processor=$(processor_of "$platform")
  python=$(foreign_apt apt-cache depends libpython3-dev | sed -n 's/.*Depends: \(libpython3.*-dev\)/\1/p')
  rm -rf "$prefix"
  unpack_packages "$prefix" "$platform" libxxhash-dev libfmt-dev libspdlog-dev libcli11-dev libprotozero-dev \
    nlohmann-json3-dev rapidjson-dev libexpat1-dev zlib1g-dev libdeflate-dev libopen-trace-format2-dev "$python" \
    libopenmpi-dev libmpich-dev libpapi-dev libhwloc-dev libunwind-dev
  local own=$processor-linux-gnu
  cp -a "$prefix/usr/include/$own/." "$prefix/usr/include"
  mv "$prefix/usr/lib/$own"/lib{z,deflate,expat,open-trace-format2}.a "$prefix/usr/lib"
  if [[ $platform == *musl ]]; then
    "$tools/zig/$processor-cc" -O2 -fPIC -fvisibility=hidden -c "$root/cmake/portable/glibc_functions.c" -o "$prefix/glibc_functions.o"
    for archive in "$prefix"/usr/lib/*.a; do
      "$tools/gcc/bin/$processor-conda-linux-gnu-ar" rsD "$archive" "$prefix/glibc_functions.o"
    done
  fi
  touch "$prefix/installed"
}

install_toolchain() {
  install_gcc "$(processor_of "$1")"
  if [[ $1 == *musl ]]; then install_zig "$(processor_of "$1")"; fi
  install_libraries "$1"
}

# configure_portable PLATFORM [OPTION...]: the build is in $portable/PLATFORM.
configure_portable() {
  local platform=$1 include=$tools/$1/usr/include
  shift
  install_toolchain "$platform"
  local python=("$include"/python3.*)
  # The checkout's path stays out of the binaries, so that another checkout gives the same ones.
  configure_sdk "$portable/$platform" --toolchain "$root/cmake/portable/toolchain.cmake" -DPORTABLE_PLATFORM="$platform" \
    -DPORTABLE_TOOLS="$tools" -DCMAKE_{C,CXX}_FLAGS="\"-ffile-prefix-map=$root=.\" \"-ffile-prefix-map=$tools=tools\"" \
    -DPython_INCLUDE_DIR="${python[0]}" -DEXTRAE_OPENMPI_INCLUDE_DIR="$tools/$platform/usr/lib/$(processor_of "$platform")-linux-gnu/openmpi/include" \
    -DEXTRAE_MPICH_INCLUDE_DIR="$include/mpich" -DEXTRAE_papi_LIBRARY:STRING=libpapi.so -DEXTRAE_hwloc_LIBRARY:STRING=libhwloc.so \
    "$@" >"$portable/$platform.log"
}
