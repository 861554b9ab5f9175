# `cpack` makes a tarball that works wherever it is unpacked and, where there is dpkg, a .deb for /usr.

set(CPACK_PACKAGE_NAME extrae-sdk)
set(CPACK_PACKAGE_VENDOR "Extrae SDK")
set(CPACK_PACKAGE_CONTACT "The Extrae SDK authors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Embeddable tracing with the user API of Extrae")
set(CPACK_PACKAGE_DESCRIPTION "Records what threads, processes and tasks did, and writes it for Paraver,
Perfetto or OTF2 tools. It is not made or endorsed by BSC.")
string(TOLOWER extrae-sdk-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_IGNORE_FILES /\\.git /build/ /target/)

set(CPACK_GENERATOR TGZ)
find_program(EXTRAE_SHLIBDEPS dpkg-shlibdeps)
# A cross build would be given this machine's architecture and dependencies.
if(EXTRAE_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
configure_file(cmake/DebDependencies.cmake.in deb/Dependencies.cmake @ONLY)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/deb/Dependencies.cmake)
# These are opened at run time, if they are there.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdw1)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "papi-tools, libomp5, libunwind8, libhwloc15")
if(EXTRAE_HAS_JAVA)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", default-jre-headless")
endif()
file(CONFIGURE OUTPUT deb/triggers CONTENT "activate-noawait ldconfig\n")
file(CONFIGURE OUTPUT deb/shlibs CONTENT "libextrae 1 extrae-sdk (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/deb/triggers ${PROJECT_BINARY_DIR}/deb/shlibs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
