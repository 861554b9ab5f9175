extrae_instrumentation(heap calls.cpp wrappers.cpp)
