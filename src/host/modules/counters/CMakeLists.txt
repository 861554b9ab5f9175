# PAPI is opened when the first counter is needed, so the rest of the module works on a machine without it.
find_path(EXTRAE_papi_INCLUDE_DIR papi.h)
find_library(EXTRAE_papi_LIBRARY papi)
add_feature_info(papi "EXTRAE_papi_INCLUDE_DIR;EXTRAE_papi_LIBRARY"
  "hardware counters (needs PAPI; Debian: libpapi-dev)")

extrae_instrumentation(counters heap_sizes_${c_library}.cpp module.cpp usage.cpp)
target_link_libraries(extrae-counters PRIVATE extrae_platform)
extrae_use_host_headers(extrae-counters)
if(EXTRAE_papi_INCLUDE_DIR AND EXTRAE_papi_LIBRARY)
  # `extrae info` opens PAPI in the same way.
  extrae_module(papi_library IN_HOST SOURCES papi_library.cpp USES extrae_platform)
  target_include_directories(extrae_papi_library SYSTEM PUBLIC ${EXTRAE_papi_INCLUDE_DIR})
  target_sources(extrae-counters PRIVATE counter_type.cpp plan.cpp readings.cpp)
  target_link_libraries(extrae-counters PRIVATE extrae_papi_library)
  extrae_place_of_build(papi_library.cpp EXTRAE_PAPI_DIRECTORY ${EXTRAE_papi_LIBRARY})
else()
  target_sources(extrae-counters PRIVATE readings_none.cpp)
endif()
