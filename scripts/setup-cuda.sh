# shellcheck shell=bash
# Sourced after setup.sh. Gets CUPTI and CUDA's headers from NVIDIA's wheels (50 MB), so that the cuda module is
# built, linted and tested on a machine with no toolkit and no GPU.

# shellcheck disable=SC2154 # setup.sh sets root and test_build
install_test_cuda() {
  local wheels=$test_build/cuda
  if [[ ! -f $wheels/nvidia/cu13/include/cupti.h ]]; then
    install_python_tools
    if ! "$test_build/python/bin/python" -m pip install --quiet --no-deps --only-binary :all: --upgrade --target "$wheels" \
      nvidia-cuda-cupti==13.0.85 nvidia-cuda-runtime==13.0.96 nvidia-cuda-crt==13.0.88; then
      echo "Without NVIDIA's wheels, the cuda module is built and tested only if there is a CUDA toolkit." >&2
      return
    fi
  fi
  configure "$root" "$test_build" -DCUDAToolkit_ROOT="$wheels/nvidia/cu13" >/dev/null
}
