# libunwind is opened privately, when callers are asked for. Linked, it would take over the host's C++ exceptions.
find_path(EXTRAE_unwind_INCLUDE_DIR libunwind-x86_64.h)
set(has_unwind OFF)
if(EXTRAE_unwind_INCLUDE_DIR AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(has_unwind ON)
endif()
add_feature_info(libunwind has_unwind "the callers of samples (needs x86-64 and libunwind; Debian: libunwind-dev)")

extrae_instrumentation(sampling handler.cpp module.cpp plan.cpp thread_list_${c_library}.cpp thread_timers.cpp
  watcher.cpp wrappers.cpp)
target_link_libraries(extrae-sampling PRIVATE extrae_platform)
if(has_unwind)
  target_sources(extrae-sampling PRIVATE stack.cpp)
  target_include_directories(extrae-sampling SYSTEM PRIVATE ${EXTRAE_unwind_INCLUDE_DIR})
else()
  target_sources(extrae-sampling PRIVATE stack_none.cpp)
endif()
