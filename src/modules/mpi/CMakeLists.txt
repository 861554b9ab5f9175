# libextrae-mpi.so holds the entry points and knows no MPI. At the first call it opens the recorder for the MPI
# that the process has. Recorders need only MPI's header, and link none of its libraries.
find_package(PkgConfig QUIET)
set(recorders)
set(flavours openmpi mpich)
set(packages ompi-c mpich)
foreach(flavour package IN ZIP_LISTS flavours packages)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${flavour}_package QUIET ${package})
  endif()
  string(TOUPPER EXTRAE_${flavour}_INCLUDE_DIR headers)
  find_path(${headers} mpi.h PATHS ${${flavour}_package_INCLUDE_DIRS} NO_DEFAULT_PATH)
  add_feature_info(mpi-${flavour} ${headers} "tracing programs that use it (needs its mpi.h, or ${headers})")
  if(NOT ${headers})
    continue()
  endif()

  set(recorder extrae_mpi_${flavour})
  add_library(${recorder} MODULE
    bursts.cpp call.cpp collectives.cpp communicators.cpp completions.cpp job.cpp live_log.cpp messages.cpp
    recorder.cpp transfers.cpp)
  target_include_directories(${recorder} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${recorder} SYSTEM PRIVATE ${${headers}})
  target_compile_definitions(${recorder} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  # Wide loads of fields that were only just stored stall the CPU.
  target_compile_options(${recorder} PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
  target_link_libraries(${recorder} PRIVATE extrae)
  extrae_host_library(${recorder} ${CMAKE_CURRENT_SOURCE_DIR}/recorder.map)
  target_link_options(${recorder} PRIVATE LINKER:-z,undefs)
  set_target_properties(${recorder} PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${recorder} LIBRARY DESTINATION lib)
  list(APPEND recorders ${recorder})
endforeach()
if(NOT recorders)
  return()
endif()

# Apart, because a library that is to come before MPI's must hold them itself.
add_library(extrae_mpi_entry_points OBJECT entry_points.cpp loader.cpp)
target_include_directories(extrae_mpi_entry_points PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(extrae_mpi_entry_points PUBLIC extrae ${CMAKE_DL_LIBS})
extrae_runs_in_host(extrae_mpi_entry_points)

extrae_instrumentation(mpi)
target_link_libraries(extrae-mpi PRIVATE extrae_mpi_entry_points)
add_dependencies(extrae-mpi ${recorders})
