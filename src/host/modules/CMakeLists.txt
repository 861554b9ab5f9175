# libextrae-NAME.so: instrumentation that a program gets by linking or preloading it. An exports.map in its folder
# replaces the one in this.
function(extrae_instrumentation name)
  add_library(extrae-${name} SHARED ${ARGN})
  target_include_directories(extrae-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(extrae-${name} PRIVATE extrae Threads::Threads ${CMAKE_DL_LIBS})
  set(map ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  if(NOT EXISTS ${map})
    set(map ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
  extrae_host_library(extrae-${name} ${map})
  set_target_properties(extrae-${name} PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS extrae-${name} LIBRARY DESTINATION lib)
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
target_include_directories(extrae_children PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(extrae_children PRIVATE extrae)
extrae_runs_in_host(extrae_children)

file(GLOB module_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module_list IN LISTS module_lists)
  cmake_path(GET module_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

set(has_filters ON)
if(EXTRAE_IS_MUSL)
  set(has_filters OFF)
endif()
add_feature_info(extrae-names has_filters "Extrae's libpttrace.so, libmpitrace.so and the like (need glibc's loader)")
if(has_filters)
  include(ExtraeNames.cmake)
endif()
