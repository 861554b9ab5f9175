# find_package(Extrae) gives Extrae::extrae, Extrae::extrae_static and, if Java was built, Extrae_JAR.

include("${CMAKE_CURRENT_LIST_DIR}/ExtraeTargets.cmake")

get_filename_component(Extrae_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET Extrae::extrae_static)
  add_library(Extrae::extrae_static STATIC IMPORTED)
  set_target_properties(Extrae::extrae_static PROPERTIES
    IMPORTED_LOCATION "${Extrae_PREFIX}/lib/libextrae.a"
    INTERFACE_INCLUDE_DIRECTORIES "${Extrae_PREFIX}/include"
    INTERFACE_LINK_LIBRARIES "-pthread;${CMAKE_DL_LIBS}")
endif()
if(EXISTS "${Extrae_PREFIX}/share/java/extrae-sdk.jar")
  set(Extrae_JAR "${Extrae_PREFIX}/share/java/extrae-sdk.jar")
endif()
