# omp-tools.h lies among clang's own headers, which another compiler must not see, so it is copied out.
file(GLOB llvm_headers /usr/lib/llvm-*/lib/clang/*/include /usr/lib*/clang/*/include)
if(NOT CMAKE_CROSSCOMPILING)
  file(GLOB llvm_libraries /usr/lib/llvm-*/lib)
endif()
find_file(EXTRAE_OMPT_HEADER omp-tools.h PATHS ${llvm_headers} DOC "The OpenMP tools interface")
add_feature_info(OpenMP EXTRAE_OMPT_HEADER "the openmp module (libomp-dev)")
if(NOT EXTRAE_OMPT_HEADER)
  return()
endif()
configure_file(${EXTRAE_OMPT_HEADER} include/omp-tools.h COPYONLY)

extrae_instrumentation(openmp bursts.cpp constructs.cpp program_code.cpp tasks.cpp tool.cpp)
target_include_directories(extrae-openmp SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(extrae-openmp PRIVATE ${CMAKE_DL_LIBS})

# `extrae run` puts lib/extrae-openmp on the library path, so that gcc's programs get a runtime with OMPT. The
# libgomp.so.1 there is all but empty: it has the versions that programs ask for, and needs LLVM's runtime by its SONAME.
find_library(EXTRAE_OMP_RUNTIME NAMES libomp.so.5 omp PATHS ${llvm_libraries} DOC "LLVM's OpenMP runtime")
if(EXTRAE_OMP_RUNTIME)
  file(STRINGS ${EXTRAE_OMP_RUNTIME} versions REGEX "^G?OMP_[0-9][0-9.]*$")
  list(REMOVE_DUPLICATES versions)
  list(JOIN versions " {};\n" versions)
  file(CONFIGURE OUTPUT gomp.map CONTENT "${versions} {};\n")
  add_library(extrae_gomp SHARED gomp.c)
  set_target_properties(extrae_gomp PROPERTIES C_VISIBILITY_PRESET default)
  target_link_options(extrae_gomp PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/gomp.map,--push-state,--no-as-needed,${EXTRAE_OMP_RUNTIME},--pop-state)
  set_target_properties(extrae_gomp PROPERTIES OUTPUT_NAME gomp SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY $<1:${EXTRAE_LIB_DIR}/extrae-openmp>)
  add_dependencies(extrae-openmp extrae_gomp)
  install(TARGETS extrae_gomp LIBRARY DESTINATION lib/extrae-openmp)
endif()
