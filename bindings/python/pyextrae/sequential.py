"""Extrae's module for sequential programs. Threads and child processes are traced too."""

from ._api import event, eventandcounters, nevent, neventandcounters, restart, shutdown

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]
