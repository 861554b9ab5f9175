"""Extrae's Python modules. Importing one of them, such as pyextrae.sequential, starts tracing."""
