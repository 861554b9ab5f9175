# omp-tools.h lies among clang's own headers, which another compiler must not see, so it is copied out.
file(GLOB llvm_headers /usr/lib/llvm-*/lib/clang/*/include /usr/lib*/clang/*/include)
file(GLOB llvm_libraries /usr/lib/llvm-*/lib)
find_file(EXTRAE_OMPT_HEADER omp-tools.h PATHS ${llvm_headers} DOC "The OpenMP tools interface")
add_feature_info(OpenMP EXTRAE_OMPT_HEADER "the openmp module (libomp-dev)")
if(NOT EXTRAE_OMPT_HEADER)
  return()
endif()
configure_file(${EXTRAE_OMPT_HEADER} include/omp-tools.h COPYONLY)

extrae_instrumentation(openmp constructs.cpp tasks.cpp tool.cpp)
target_include_directories(extrae-openmp SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(extrae-openmp PRIVATE ${CMAKE_DL_LIBS})

# `extrae run` puts this folder on the library path, so that gcc's programs get a runtime with OMPT.
find_library(EXTRAE_OMP_RUNTIME NAMES libomp.so.5 omp PATHS ${llvm_libraries} DOC "LLVM's OpenMP runtime")
if(EXTRAE_OMP_RUNTIME)
  file(MAKE_DIRECTORY ${EXTRAE_LIB_DIR}/extrae-openmp)
  extrae_other_names(lib/extrae-openmp ${EXTRAE_OMP_RUNTIME} libgomp.so.1)
endif()
