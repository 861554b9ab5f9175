# Debian's releases of libomp replace each other.
if(EXTRAE_OMPT_HEADER AND NOT EXISTS "${EXTRAE_OMPT_HEADER}")
  unset(EXTRAE_OMPT_HEADER CACHE)
endif()
# omp-tools.h lies among clang's own headers, which another compiler must not see, so it is copied out.
file(GLOB llvm_headers /usr/lib/llvm-*/lib/clang/*/include /usr/lib*/clang/*/include)
find_file(EXTRAE_OMPT_HEADER omp-tools.h PATHS ${llvm_headers} DOC "The OpenMP tools interface")
set(has_openmp OFF)
# Its libgomp needs symbol versions, and asks the loader for its search path. musl has neither.
if(EXTRAE_OMPT_HEADER AND NOT EXTRAE_IS_MUSL)
  set(has_openmp ON)
endif()
add_feature_info(OpenMP has_openmp "the openmp module (needs glibc and omp-tools.h; Debian: libomp-dev)")
if(NOT has_openmp)
  return()
endif()
configure_file(${EXTRAE_OMPT_HEADER} include/omp-tools.h COPYONLY)

extrae_instrumentation(openmp bursts.cpp bypass.cpp constructs.cpp program_code.cpp tasks.cpp tool.cpp)
target_include_directories(extrae-openmp SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(extrae-openmp PRIVATE extrae_platform)
extrae_use_host_headers(extrae-openmp)

add_subdirectory(gomp)
add_dependencies(extrae-openmp extrae_gomp)
