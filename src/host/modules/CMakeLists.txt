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

add_library(extrae_children OBJECT support/children.cpp)
target_include_directories(extrae_children PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(extrae_children PRIVATE extrae)
extrae_runs_in_host(extrae_children)

file(GLOB module_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module_list IN LISTS module_lists)
  cmake_path(GET module_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

include(ExtraeNames.cmake)
