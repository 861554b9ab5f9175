extrae_instrumentation(heap calls.cpp children.cpp wrappers.cpp)
target_link_libraries(extrae-heap PRIVATE extrae_children extrae_sites)
