extrae_instrumentation(io calls.cpp wrappers.cpp)
target_link_libraries(extrae-io PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
