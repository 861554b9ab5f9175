"""Extrae's module for OpenMP programs. It records the program's events, and no OpenMP constructs."""

from ._api import event, eventandcounters, nevent, neventandcounters, restart, shutdown

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]
