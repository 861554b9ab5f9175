# Under add_subdirectory or FetchContent: keeps us out of the parent's way, and its settings out of ours.

# project() gives its version to a parent that has none.
if(parent_has_no_version)
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

# Then only what the parent links is built, and our install rules are not part of its own.
if(NOT EXTRAE_INSTALL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# The parts find each other by name and relative path.
foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER ${config} config)
  set(CMAKE_${config}_POSTFIX "")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${config} OFF)
  unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${config})
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${config})
endforeach()

# An event should be cheap also where the parent names no build type.
add_compile_options("$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:CXX>>:-O2>" $<$<COMPILE_LANGUAGE:CXX>:-fno-lto>)

foreach(list ENABLED_FEATURES DISABLED_FEATURES)
  get_property(parents_${list} GLOBAL PROPERTY ${list})
  set_property(GLOBAL PROPERTY ${list} "")
endforeach()

# Call it once all targets exist.
function(extrae_finish_subproject)
  foreach(list ENABLED_FEATURES DISABLED_FEATURES)
    set_property(GLOBAL PROPERTY ${list} "${parents_${list}}")
  endforeach()
  if(EXTRAE_BUILD_COMMAND)
    # EXTRAE_OUTPUT needs the command, and a program with the static runtime has no library to look beside.
    add_dependencies(extrae extrae_cli)
    add_dependencies(extrae_archive extrae_cli)
    target_compile_definitions(extrae_runtime PRIVATE EXTRAE_BUILT_COMMAND="${EXTRAE_BIN_DIR}/extrae")
  endif()
endfunction()
