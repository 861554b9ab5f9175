extrae_instrumentation(heap calls.cpp wrappers.cpp)
target_link_libraries(extrae-heap PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
