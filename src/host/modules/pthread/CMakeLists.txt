extrae_instrumentation(pthread calls.cpp locks.cpp threads.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_link_options(extrae-pthread PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/conditions_x86_64.map)
endif()
