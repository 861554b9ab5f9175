"""Extrae's module for OpenMP programs. `extrae run --with openmp` adds the constructs to its events."""

from ._api import event, eventandcounters, nevent, neventandcounters, restart, shutdown

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]
