extrae_instrumentation(io calls.cpp wrappers.cpp)
