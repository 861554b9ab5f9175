"""Extrae's module for CUDA programs. `extrae run --with cuda` adds the calls and kernels to its events."""

from ._api import event, eventandcounters, nevent, neventandcounters, restart, shutdown

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]
