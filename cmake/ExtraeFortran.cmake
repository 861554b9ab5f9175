# Extrae::fortran and Extrae::fortran_static: the module, built by the project's own compiler when something
# links it, with the shared or the static runtime.
function(extrae_add_fortran_targets source)
  if(NOT CMAKE_Fortran_COMPILER_LOADED OR TARGET extrae_fortran_module)
    return()
  endif()
  set(module_dir "${CMAKE_CURRENT_BINARY_DIR}/extrae_fortran_module")
  add_library(extrae_fortran_module STATIC EXCLUDE_FROM_ALL "${source}")
  set_target_properties(extrae_fortran_module PROPERTIES
    Fortran_MODULE_DIRECTORY "${module_dir}" Fortran_FORMAT FREE POSITION_INDEPENDENT_CODE ON)
  file(MAKE_DIRECTORY "${module_dir}")
  target_include_directories(extrae_fortran_module INTERFACE "${module_dir}")
  foreach(suffix "" _static)
    add_library(extrae_fortran${suffix} INTERFACE)
    target_link_libraries(extrae_fortran${suffix} INTERFACE extrae_fortran_module Extrae::extrae${suffix})
    add_library(Extrae::fortran${suffix} ALIAS extrae_fortran${suffix})
  endforeach()
endfunction()
