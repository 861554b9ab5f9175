"""What a traced test program uses in place of CUDA. Importing it does what the driver does in cuInit."""

import contextlib
import ctypes
import itertools
import os

assert ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"]).InitializeInjection() == 1
cupti = ctypes.CDLL("libcupti.so.13")
runtime = ctypes.CDLL("libextrae.so.1")
cupti.stand_in_now.restype = ctypes.c_uint64
_ids = itertools.count(1)


@contextlib.contextmanager
def call(name, correlation=None):
    correlation = correlation or next(_ids)
    cupti.stand_in_call(name.encode(), correlation, 0)
    yield correlation
    cupti.stand_in_call(name.encode(), correlation, 1)


def launch(name="cudaLaunchKernel_v7000"):
    """A runtime call, and the driver's inside it."""
    with call(name) as correlation, call("cuLaunchKernel", correlation):
        return correlation


def _where(correlation, start=None, duration=1000, device=0, stream=7):
    start = cupti.stand_in_now() if start is None else start
    return (ctypes.c_uint64 * 5)(correlation, device, stream, start, start + duration)


def kernel(correlation, name, shape=(1, 1, 1, 32, 1, 1, 0, 0, 16), **where):
    cupti.stand_in_kernel(_where(correlation, **where), name.encode(), (ctypes.c_int32 * 9)(*shape))


def copy(correlation, size, kind, **where):
    cupti.stand_in_copy(_where(correlation, **where), ctypes.c_uint64(size), kind)


def memset(correlation, size, **where):
    cupti.stand_in_memset(_where(correlation, **where), ctypes.c_uint64(size))
