extrae_instrumentation(io calls.cpp children.cpp wrappers.cpp)
target_link_libraries(extrae-io PRIVATE extrae_children extrae_sites)
