# shellcheck shell=bash
# shellcheck disable=SC2034 # those scripts read version and jar_build
# Sourced by the scripts that build for other systems than this one. docs/releases.md describes the builds.

# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"

portable=$root/build/portable
tools=${PORTABLE_TOOLS:-$portable/tools}
version=$(sed -n 's/.*EXTRAE_SDK_VERSION "\(.*\)"/\1/p' "$root/include/extrae/version.h")
# As the jar names them.
read -ra platforms <<<"${PORTABLE_PLATFORMS-linux-x86_64 linux-aarch64 linux-x86_64-musl linux-aarch64-musl}"

processor_of() { cut -d - -f 2 <<<"$1"; }

debian_architecture_of() { if [[ $1 == *x86_64* ]]; then echo amd64; else echo arm64; fi; }

# Says what is missing if it cannot.
can_build_portably() {
  if ! command -v micromamba >/dev/null; then
    echo "A portable build needs micromamba, which installs its compilers from conda-forge." >&2
  elif ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
    echo "A portable build needs Debian 12, whose packages give its libraries for both processors." >&2
  else
    return 0
  fi
  return 1
}

# unpack_packages DIRECTORY PLATFORM PACKAGE...
# apt gets lists of its own, so that it knows both processors' packages and leaves the machine's as they are.
unpack_packages() {
  local directory=$1 downloads=$tools/apt/downloads file
  local apt=(apt-get -qq -o "Dir::State=$tools/apt" -o "Dir::Cache=$tools/apt" -o Dir::State::status=/dev/null
    -o "APT::Architectures=amd64,arm64" -o "APT::Architecture=$(debian_architecture_of "$2")" -o "APT::Sandbox::User=$(id -un)")
  shift 2
  rm -rf "$downloads"
  mkdir -p "$downloads" "$tools"/apt/{lists,archives}/partial
  # One unreachable source of the user's need not stop us.
  "${apt[@]}" update || true
  (cd "$downloads" && "${apt[@]}" download "$@")
  mkdir -p "$directory"
  for file in "$downloads"/*.deb; do dpkg-deb -x "$file" "$directory"; done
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
  local platform=$1 prefix=$tools/$1 processor recipe
  recipe=$(declare -f install_libraries | cat - "$root/cmake/portable/glibc_functions.c" | cksum)
  grep -qsx "$recipe" "$prefix/installed" && return
  processor=$(processor_of "$platform")
  rm -rf "$prefix"
  unpack_packages "$prefix" "$platform" libxxhash-dev libfmt-dev libspdlog-dev libcli11-dev libprotozero-dev \
    nlohmann-json3-dev rapidjson-dev libexpat1-dev zlib1g-dev libdeflate-dev libopen-trace-format2-dev libpython3.11-dev \
    libzstd-dev libopenmpi-dev libmpich-dev libpapi-dev libhwloc-dev libunwind-dev
  local own=$processor-linux-gnu
  cp -a "$prefix/usr/include/$own/." "$prefix/usr/include"
  mv "$prefix/usr/lib/$own"/lib{z,deflate,zstd,expat,open-trace-format2}.a "$prefix/usr/lib"
  if [[ $platform == *musl ]]; then
    unpack_packages "$prefix" "$platform" musl
    install_packages patchelf
    patchelf --set-soname "libc.musl-$processor.so.1" --output "$prefix/libc.so.1" "$prefix/lib/$processor-linux-musl/libc.so"
    "$tools/zig/$processor-cc" -O2 -fPIC -fvisibility=hidden -c "$root/cmake/portable/glibc_functions.c" -o "$prefix/glibc_functions.o"
    for archive in "$prefix"/usr/lib/*.a; do
      "$tools/gcc/bin/$processor-conda-linux-gnu-ar" rsD "$archive" "$prefix/glibc_functions.o"
    done
  fi
  echo "$recipe" >"$prefix/installed"
}

install_toolchain() {
  install_gcc "$(processor_of "$1")"
  if [[ $1 == *musl ]]; then install_zig "$(processor_of "$1")"; fi
  install_libraries "$1"
}

# configure_portable PLATFORM [OPTION...]: the build is in $portable/PLATFORM.
configure_portable() {
  local platform=$1 build=$portable/$1 usr=$tools/$1/usr
  shift
  install_toolchain "$platform"
  mkdir -p "$build/share/doc/extrae/licenses"
  if [[ $platform == *musl ]]; then
    cp "$tools/zig/ziglang/lib/libcxx/LICENSE.TXT" "$build/share/doc/extrae/licenses/libc++.txt"
    cp "$tools/zig/ziglang/LICENSE" "$build/share/doc/extrae/licenses/zig.txt"
    cp "$tools/zig/ziglang/lib/libc/musl/COPYRIGHT" "$build/share/doc/extrae/licenses/musl.txt"
  fi
  local openmpi=("$usr"/lib/*/openmpi/include)
  # No path of this machine may enter the binaries, or another checkout would give different ones. Precompiled
  # headers change gcc's code, and are not used with a compiler cache.
  configure_sdk "$build" --toolchain "$root/cmake/portable/toolchain.cmake" -DPORTABLE_PLATFORM="$platform" \
    -DPORTABLE_TOOLS="$tools" -DCMAKE_{C,CXX}_FLAGS="\"-ffile-prefix-map=$root=.\" \"-ffile-prefix-map=$tools=tools\"" \
    -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DEXTRAE_papi_LIBRARY:STRING=libpapi.so -DEXTRAE_hwloc_LIBRARY:STRING=libhwloc.so \
    -DEXTRAE_OPENMPI_INCLUDE_DIR="${openmpi[0]}" -DEXTRAE_MPICH_INCLUDE_DIR="$usr/include/mpich" \
    -DPython_INCLUDE_DIR="$usr/include/python3.11" -DEXTRAE_JARS="$portable/jars" "$@" >"$build/configure.log"
}

# build_portable TARGET [OPTION...]: for every platform.
build_portable() {
  local platform
  for platform in "${platforms[@]}"; do
    if [[ ! $platform =~ ^linux-(x86_64|aarch64)(-musl)?$ ]]; then
      echo "$platform is no platform. They are linux-x86_64 and linux-aarch64, each also with -musl." >&2 && return 1
    fi
    echo "Building for $platform" >&2
    configure_portable "$platform" "${@:2}"
    cmake --build "$portable/$platform" -j "$(nproc)" --target "$1"
  done
}

can_build_runnable() { [[ $(uname -m) == x86_64 ]] && can_build_portably; }

# build_runnable TARGET: for the platforms that run here without an emulator.
build_runnable() {
  platforms=(linux-x86_64 linux-x86_64-musl)
  build_portable "$1"
}

# Leaves the native files of all platforms where Maven finds them with -Dextrae.build=$portable.
gather_jar_resources() {
  local platform
  rm -rf "$portable/java"
  mkdir -p "$portable/java"
  for platform in "${platforms[@]}"; do
    cp -r "$portable/$platform/java/resources" "$portable/java"
    ls "$portable/java/resources/META-INF/native/$platform"/{bin/extrae,lib/libextrae.so.1,lib/libjavaseqtrace.so} >/dev/null
  done
}

# Builds the native files for a jar, and sets jar_build to what Maven needs as extrae.build. They are the portable
# ones unless PORTABLE_PLATFORMS is empty or this machine cannot build those.
build_jar_resources() {
  install_build_packages
  install_maven
  if ((${#platforms[@]} > 0)) && can_build_portably; then
    build_portable extrae_jar_resources
    gather_jar_resources
    jar_build=$portable
  else
    echo "Building with this machine's compiler. The native files will need a system like this one." >&2
    configure_sdk "$test_build" >/dev/null
    cmake --build "$test_build" -j "$(nproc)" --target extrae_jar_resources
    jar_build=$test_build
  fi
}
