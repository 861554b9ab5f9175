# find_package(Extrae) gives Extrae::extrae, Extrae::extrae_static, Extrae::tracy and, if Java was built, Extrae_JAR. A
# project that has enabled Fortran also gets Extrae::fortran and Extrae::fortran_static.

# Links are resolved first: where /lib leads to /usr/lib, the prefix is not /.
get_filename_component(Extrae_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Extrae_PREFIX "${Extrae_PREFIX}/../../.." ABSOLUTE)
include("${Extrae_PREFIX}/lib/cmake/Extrae/ExtraeTargets.cmake")

if(NOT TARGET Extrae::extrae_static)
  add_library(Extrae::extrae_static STATIC IMPORTED)
  set_target_properties(Extrae::extrae_static PROPERTIES
    IMPORTED_LOCATION "${Extrae_PREFIX}/lib/libextrae.a"
    INTERFACE_INCLUDE_DIRECTORIES "${Extrae_PREFIX}/include"
    INTERFACE_LINK_LIBRARIES "-pthread;${CMAKE_DL_LIBS}")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/ExtraeFortran.cmake")
extrae_add_fortran_targets("${Extrae_PREFIX}/include/extrae_module.f90")
if(EXISTS "${Extrae_PREFIX}/share/java/extrae-sdk.jar")
  set(Extrae_JAR "${Extrae_PREFIX}/share/java/extrae-sdk.jar")
endif()
