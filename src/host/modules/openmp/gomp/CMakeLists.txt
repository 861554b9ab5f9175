# The libgomp.so.1 that `extrae run --with openmp` puts first on the library path. It forwards each call to LLVM's runtime,
# which has OMPT, or to the program's own libgomp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS entry_points.txt)
file(STRINGS entry_points.txt lines REGEX "^[A-Z]")
foreach(line IN LISTS lines)
  string(REPLACE " " ";" names "${line}")
  list(POP_FRONT names version route words)
  list(APPEND versions ${version})
  foreach(name IN LISTS names)
    string(APPEND entries "EXTRAE_GOMP_ENTRY(${name}, ${route}, ${words})\n")
    string(APPEND names_of_${version} " ${name};")
  endforeach()
endforeach()
list(REMOVE_DUPLICATES versions)
set(the_rest " local: *;")
foreach(version IN LISTS versions)
  string(APPEND exports "${version} { global:${names_of_${version}}${the_rest} };\n")
  set(the_rest "")
endforeach()
file(CONFIGURE OUTPUT entry_points.inc CONTENT "${entries}")
file(CONFIGURE OUTPUT exports.map CONTENT "${exports}")

add_library(extrae_gomp SHARED adapters.cpp forwarders.cpp imports.cpp llvm_environment.cpp llvm_runtime.cpp
  own_libgomp.cpp routing.cpp taskloop.cpp)
target_include_directories(extrae_gomp PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(extrae_gomp PRIVATE extrae extrae_platform)
extrae_host_library(extrae_gomp ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
extrae_use_host_headers(extrae_gomp)
# A tail call leaves the program's return address, by which OMPT names a construct.
set_source_files_properties(forwarders.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
set_target_properties(extrae_gomp PROPERTIES OUTPUT_NAME gomp SUFFIX .so.1 INSTALL_RPATH $ORIGIN/..
  BUILD_WITH_INSTALL_RPATH ON LIBRARY_OUTPUT_DIRECTORY $<1:${EXTRAE_LIB_DIR}/extrae-openmp>)
install(TARGETS extrae_gomp LIBRARY DESTINATION lib/extrae-openmp)
