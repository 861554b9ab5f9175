extrae_module(info SOURCES build.cpp placement.cpp this_machine.cpp timers.cpp
  USES extrae_config extrae_format extrae_platform extrae_offline ${CMAKE_DL_LIBS})
target_include_directories(extrae_info PRIVATE ${PROJECT_BINARY_DIR}/generated)
extrae_use_offline_headers(extrae_info)
extrae_optimise_lightly(build.cpp counters.cpp hardware.cpp)
# The other sources depend on what configure finds, and are compiled again when that changes.
extrae_compile_by_folder(extrae_info placement.cpp this_machine.cpp timers.cpp)

if(TARGET extrae_papi_library)
  target_sources(extrae_info PRIVATE counters.cpp)
  target_link_libraries(extrae_info PRIVATE extrae_papi_library)
else()
  target_sources(extrae_info PRIVATE counters_none.cpp)
endif()

# It is opened at run time, so that the command works on a machine without it.
find_path(EXTRAE_hwloc_INCLUDE_DIR hwloc.h)
find_library(EXTRAE_hwloc_LIBRARY hwloc)
if(EXTRAE_hwloc_INCLUDE_DIR AND EXTRAE_hwloc_LIBRARY)
  target_sources(extrae_info PRIVATE hardware.cpp)
  if(NOT EXTRAE_hwloc_INCLUDE_DIR STREQUAL "/usr/include")
    target_include_directories(extrae_info SYSTEM PRIVATE ${EXTRAE_hwloc_INCLUDE_DIR})
  endif()
  set_source_files_properties(hardware.cpp PROPERTIES COMPILE_DEFINITIONS EXTRAE_HWLOC_LIBRARY="${EXTRAE_hwloc_LIBRARY}")
else()
  target_sources(extrae_info PRIVATE hardware_none.cpp)
endif()
add_feature_info(hwloc "EXTRAE_hwloc_INCLUDE_DIR;EXTRAE_hwloc_LIBRARY"
  "sockets, NUMA nodes and caches in detail, in extrae info (needs hwloc 2; Debian: libhwloc-dev)")
