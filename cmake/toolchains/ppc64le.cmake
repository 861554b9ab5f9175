set(CMAKE_SYSTEM_PROCESSOR ppc64le)
set(CMAKE_LIBRARY_ARCHITECTURE powerpc64le-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/GnuCrossTools.cmake)
