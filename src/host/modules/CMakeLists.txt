set(c_library glibc)
if(EXTRAE_IS_MUSL)
  set(c_library musl)
endif()

# What `extrae run` preloads for a library: an ELF filter of it that has no code and needs no C library. glibc's loader
# puts the library in its place. musl's ignores filters, and would refuse to start a program with the library itself.
function(extrae_preload_filter name file)
  if(EXTRAE_IS_MUSL)
    return()
  endif()
  file(CONFIGURE OUTPUT no_code.c CONTENT "typedef int NoCode;\n")
  add_library(extrae_preload_${name} MODULE ${CMAKE_CURRENT_BINARY_DIR}/no_code.c)
  target_compile_options(extrae_preload_${name} PRIVATE -fno-sanitize=all)
  # In a file, since CMake's generators do not all pass a dollar sign to the linker.
  file(CONFIGURE OUTPUT filter_${name}.txt CONTENT "-Wl,-F,$ORIGIN/${file}\n")
  target_link_options(extrae_preload_${name} PRIVATE -nostdlib @${CMAKE_CURRENT_BINARY_DIR}/filter_${name}.txt)
  set_target_properties(extrae_preload_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${EXTRAE_LIB_DIR}>)
  install(TARGETS extrae_preload_${name} LIBRARY DESTINATION lib)
endfunction()

extrae_preload_filter(runtime libextrae.so.1)

extrae_module(module_support IN_HOST SOURCES support/c_library_${c_library}.cpp support/hiding.cpp)
if(EXTRAE_IS_MUSL)
  target_sources(extrae_module_support PRIVATE support/thread_stacks_musl.cpp)
endif()

# libextrae-NAME.so: instrumentation that a program gets by linking or preloading it. An exports.map in its folder
# replaces the one in this.
function(extrae_instrumentation name)
  add_library(extrae-${name} SHARED ${ARGN})
  target_include_directories(extrae-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(extrae-${name} PRIVATE extrae_module_support extrae Threads::Threads ${CMAKE_DL_LIBS})
  set(map ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  if(NOT EXISTS ${map})
    set(map ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
  extrae_host_library(extrae-${name} ${map})
  set_target_properties(extrae-${name} PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS extrae-${name} LIBRARY DESTINATION lib)
  extrae_preload_filter(${name} libextrae-${name}.so)
endfunction()

# Defines the macro for one source as the directory that holds `path`, where a library can be looked for at run time.
# It is empty in a build for another machine.
function(extrae_place_of_build source macro path)
  set(directory "")
  if(NOT CMAKE_CROSSCOMPILING)
    cmake_path(GET path PARENT_PATH directory)
  endif()
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${macro}="${directory}")
endfunction()

add_library(extrae_children OBJECT support/children.cpp)
if(EXTRAE_IS_MUSL)
  target_sources(extrae_children PRIVATE support/jumps_musl.cpp)
endif()
target_include_directories(extrae_children PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(extrae_children PRIVATE extrae)
extrae_runs_in_host(extrae_children)

file(GLOB module_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module_list IN LISTS module_lists)
  cmake_path(GET module_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(EXTRAE_IS_MUSL)
  foreach(name IN ITEMS counters functions heap io)
    target_sources(extrae-${name} PRIVATE support/thread_creation_musl.cpp)
  endforeach()
endif()

set(has_filters ON)
if(EXTRAE_IS_MUSL)
  set(has_filters OFF)
endif()
add_feature_info(extrae-names has_filters "Extrae's libpttrace.so, libmpitrace.so and the like (need glibc's loader)")
if(has_filters)
  include(ExtraeNames.cmake)
endif()
