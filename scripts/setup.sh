# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

# The checkout's files that match, new ones included, each ended by a NUL.
tracked() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# Takes Debian's names; 'A|B' is A if the system offers it, and B otherwise. Elsewhere it can only say what is needed,
# and let the build tell if something is absent.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If a step fails, install your system's packages for: $*" >&2
    return
  fi
  local package missing=() chosen=() as_root=()
  for package in "$@"; do
    is_installed "${package%|*}" || is_installed "${package#*|}" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]#*|}" >&2 && return 1; }
    as_root=(sudo)
  fi
  # One unreachable source of the user's need not stop us.
  "${as_root[@]}" apt-get update -qq || true
  for package in "${missing[@]}"; do
    if apt-cache show "${package%|*}" &>/dev/null; then chosen+=("${package%|*}"); else chosen+=("${package#*|}"); fi
  done
  echo "Installing ${chosen[*]}" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${chosen[@]}" >/dev/null
}

# With any more that are given.
install_build_packages() {
  local packages=(g++ cmake make ninja-build libxxhash-dev libfmt-dev libspdlog-dev libcli11-dev libprotozero-dev
    nlohmann-json3-dev rapidjson-dev libexpat1-dev zlib1g-dev libdeflate-dev libopen-trace-format2-dev pkg-config
    libzstd-dev python3-dev)
  command -v javac >/dev/null || packages+=(default-jdk-headless)
  install_packages "${packages[@]}" "$@"
}

# What the mpi and openmp modules need, unless it is there: another MPI could take over mpirun, and Debian's releases
# of libomp replace each other. The tests need release 22.
install_mpi_and_openmp() {
  local packages=()
  pkg-config --exists ompi-c || pkg-config --exists mpich || packages+=(libopenmpi-dev)
  compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp-tools.h' >/dev/null || packages+=('libomp-22-dev|libomp-dev')
  ((${#packages[@]} == 0)) || install_packages "${packages[@]}"
}

install_maven() { command -v mvn >/dev/null || install_packages maven; }

# configure SOURCE BUILD [OPTION...]
configure() {
  local source=$1 build=$2 generator=()
  shift 2
  if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  cmake -S "$source" -B "$build" "${generator[@]}" "$@"
}

# configure_sdk BUILD [OPTION...]
# Any change of flags compiles everything again, so a build keeps this option until WARNINGS_AS_ERRORS names another value.
configure_sdk() {
  configure "$root" "$@" ${WARNINGS_AS_ERRORS:+"-DEXTRAE_WARNINGS_AS_ERRORS=$WARNINGS_AS_ERRORS"}
}

# The demo, the installers, the tests, the benchmarks and the linters share this build.
test_build=$root/build/test

# The system's Python, because the OTF2 reader comes from its packages.
install_python_tools() {
  install_packages python3-venv python3-otf2
  local python=$test_build/python system_python=/usr/bin/python3
  cmp -s "$root/tests/requirements.txt" "$python/requirements.txt" && return
  [[ -x $system_python ]] || system_python=python3
  "$system_python" -m venv --system-site-packages "$python"
  "$python/bin/pip" install --quiet -r "$root/tests/requirements.txt"
  cp "$root/tests/requirements.txt" "$python"
}

# The checkers of the HTML page's sources. The build needs none of them.
install_page_tools() {
  command -v npm >/dev/null || install_packages nodejs npm
  local tools=$test_build/node
  mkdir -p "$tools"
  # ESLint looks for its packages beside this file.
  cp "$root/tests/offline/write/html/lint/eslint.config.mjs" "$tools"
  cmp -s "$root/tests/offline/write/html/lint/package.json" "$tools/installed.json" && return
  cp "$root/tests/offline/write/html/lint/package.json" "$tools"
  npm install --prefix "$tools" --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
  cp "$tools/package.json" "$tools/installed.json"
}

# Ubuntu has Chromium only as a snap, which is left to the user.
install_browser() {
  if command -v chromium >/dev/null || command -v google-chrome >/dev/null; then return; fi
  install_packages chromium fonts-dejavu-core || echo "Without Chromium or Chrome, the tests of the HTML page are skipped." >&2
}

# The oldest Java that the jar runs on, and a recent one. Debian has neither, so they come from conda-forge.
install_test_jdks() {
  local release
  for release in 8 25; do
    if compgen -G "/usr/lib/jvm/*-$release-*/bin/java" >/dev/null || [[ -x $test_build/jdks/$release/bin/java ]]; then
      continue
    elif command -v micromamba >/dev/null; then
      micromamba create --quiet --yes --prefix "$test_build/jdks/$release" --channel conda-forge "openjdk=$release"
    else
      echo "Without micromamba, the tests for JDK $release run only if TEST_JDKS names its home." >&2
    fi
  done
}

# Real releases of Nextflow, each as a class path into Maven's repository.
install_test_engines() {
  local release
  for release in 22.10.7 24.10.0; do
    mvn --batch-mode --quiet -f "$root/tests/system/workflows/engine" -Dnextflow.version="$release" \
      -Dmdep.outputFile="$test_build/engines/nextflow-$release.classpath" dependency:build-classpath
  done
}

# Kotlin's compiler and kotlinx.coroutines, likewise.
install_test_kotlin() {
  mvn --batch-mode --quiet -f "$root/tests/java/kotlin" -Dmdep.outputFile="$test_build/engines/kotlin.classpath" \
    dependency:build-classpath
}

# A PAPI that is older than the processor counts nothing, so the counters' tests then get conda-forge's.
choose_test_papi() {
  local papi=$test_build/papi
  if [[ ! -e $papi/lib/libpapi.so ]]; then
    if [[ $(papi_command_line perf::TASK-CLOCK) == *"Successfully added"* ]] || ! command -v micromamba >/dev/null; then return; fi
    micromamba create --quiet --yes --prefix "$papi" --channel conda-forge papi || return 0
  fi
  configure "$root" "$test_build" -DEXTRAE_papi_INCLUDE_DIR="$papi/include" -DEXTRAE_papi_LIBRARY="$papi/lib/libpapi.so" >/dev/null
}

# CUPTI and CUDA's headers from NVIDIA's wheels (50 MB), so that the cuda module is built, linted and tested on a
# machine with no toolkit and no GPU.
cuda_wheels=$test_build/cuda/nvidia/cu13
install_cuda_wheels() {
  [[ -f $cuda_wheels/include/cupti.h ]] && return
  install_python_tools
  "$test_build/python/bin/python" -m pip install --quiet --no-deps --only-binary :all: --upgrade --target "$test_build/cuda" \
    nvidia-cuda-cupti==13.0.85 nvidia-cuda-runtime==13.0.96 nvidia-cuda-crt==13.0.88
}

install_test_cuda() {
  if install_cuda_wheels; then
    configure "$root" "$test_build" -DCUDAToolkit_ROOT="$cuda_wheels" >/dev/null
  else
    echo "Without NVIDIA's wheels, the cuda module is built and tested only if there is a CUDA toolkit." >&2
  fi
}

# Tracy's client, for the benchmarks and their linting. Debian 12 has none.
install_tracy() {
  if [[ -d $test_build/tracy/include ]] || ! command -v micromamba >/dev/null; then return; fi
  micromamba create --quiet --yes --no-deps --prefix "$test_build/tracy" --channel conda-forge tracy-profiler-client=0.13 || true
}

configure_tests() {
  local for_modules=(libopenmpi-dev libmpich-dev libomp-22-dev libpapi-dev libunwind-dev libhwloc-dev libdw1)
  install_build_packages doctest-dev librapidcheck-dev libbenchmark-dev liblttng-ust-dev "${for_modules[@]}" "$@"
  install_maven
  install_tracy
  configure_sdk "$test_build" -DEXTRAE_BUILD_{TESTS,AGENT,NEXTFLOW}=ON
  install_test_cuda
}
