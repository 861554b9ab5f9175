"""Extrae's module for CUDA programs. It records the program's events, and no CUDA calls."""

from ._api import event, eventandcounters, nevent, neventandcounters, restart, shutdown

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]
