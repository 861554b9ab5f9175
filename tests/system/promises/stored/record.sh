#!/usr/bin/env bash
# Stores raw runs for a new version of the format: record.sh PREFIX VERSION. Those of a released version never change.
# They are made in namespaces, so that they hold no name or path of the machine. It needs root and MPICH.
set -euo pipefail
here=$(dirname "$(realpath "$0")")

if [[ ${3:-} != inside ]]; then
  mkdir "$here/$2"
  exec unshare --uts --mount "$0" "$(realpath "$1")" "$2" inside
fi
hostname stored-host
mount -t tmpfs tmpfs /mnt
cd /mnt
# shellcheck source=/dev/null
source "$1/etc/extrae.sh"
cc "$here/record_run.c" -I"$1/include" -L"$1/lib" -lextrae -pthread -o record_run
mpicc.mpich "$here/../../../samples/mpi/ring.c" -o ring

export EXTRAE_ON=1
EXTRAE_DIR=trace ./record_run
EXTRAE_DIR=profile EXTRAE_MODE=profile EXTRAE_PROFILE_ENTRIES=256 ./record_run
EXTRAE_DIR=mpi mpirun.mpich -launcher fork -iface lo -genv UCX_TLS self,sm -np 2 \
  env LD_PRELOAD="$1/lib/libextrae-mpi.so" ./ring
cp -r trace profile mpi "$here/$2"
