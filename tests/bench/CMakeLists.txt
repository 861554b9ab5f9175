add_subdirectory(contest EXCLUDE_FROM_ALL)

add_executable(profile_cost profile_cost.cpp)
target_link_libraries(profile_cost PRIVATE extrae extrae_platform)

add_executable(watch_cost watch_cost.cpp)
target_link_libraries(watch_cost PRIVATE extrae extrae_platform)

add_executable(bound_cost bound_cost.cpp)
target_link_libraries(bound_cost PRIVATE extrae)

add_executable(footprint footprint.cpp)
target_link_libraries(footprint PRIVATE extrae extrae_platform)

add_executable(busy_rows busy_rows.cpp)
target_link_libraries(busy_rows PRIVATE extrae Threads::Threads)

if(EXTRAE_HAS_JAVA)
  add_library(counter_probe SHARED counter_probe.cpp)
  target_include_directories(counter_probe SYSTEM PRIVATE ${EXTRAE_JNI_INCLUDE_DIR} ${EXTRAE_JNI_INCLUDE_DIR}/linux)
  target_link_libraries(counter_probe PRIVATE extrae_platform)
endif()

add_executable(synthetic_job synthetic_job.cpp ../support/synthetic_file.cpp)
target_include_directories(synthetic_job PRIVATE ..)
target_link_libraries(synthetic_job PRIVATE extrae_format)

find_package(PkgConfig QUIET)
if(TARGET extrae_mpi_openmpi AND PKG_CONFIG_FOUND)
  pkg_check_modules(bench_mpi QUIET IMPORTED_TARGET ompi-c)
endif()
if(TARGET PkgConfig::bench_mpi)
  add_executable(mpi_cost mpi_cost.cpp)
  target_compile_definitions(mpi_cost PRIVATE OMPI_SKIP_MPICXX)
  target_link_libraries(mpi_cost PRIVATE extrae_platform PkgConfig::bench_mpi ${CMAKE_DL_LIBS})
endif()

if(TARGET extrae-functions)
  add_executable(function_cost function_cost.cpp instrumented.cpp)
  set_source_files_properties(instrumented.cpp PROPERTIES COMPILE_OPTIONS -finstrument-functions)
  target_link_libraries(function_cost PRIVATE extrae-functions extrae extrae_platform)
endif()
