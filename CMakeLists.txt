cmake_minimum_required(VERSION 3.22)

file(STRINGS include/extrae/version.h version_lines REGEX "VERSION \"")
string(REGEX MATCH "EXTRAE_SDK_VERSION \"([0-9.]+)\"" _ "${version_lines}")
project(Extrae VERSION ${CMAKE_MATCH_1} LANGUAGES C CXX)
string(REGEX MATCH "EXTRAE_VERSION \"([0-9.]+)\"" _ "${version_lines}")
set(EXTRAE_API_VERSION ${CMAKE_MATCH_1})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()

option(EXTRAE_BUILD_COMMAND "Build the extrae command, which turns raw files into traces" ON)
option(EXTRAE_BUILD_JAVA "Build the jar and the JNI shim, if there is a JDK" ON)
option(EXTRAE_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(EXTRAE_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BuildSettings)
include(Dependencies)

add_subdirectory(src)
if(EXTRAE_HAS_JAVA)
  add_subdirectory(java)
endif()
add_subdirectory(bindings/python)
include(Packaging)

if(EXTRAE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

feature_summary(WHAT ENABLED_FEATURES DISABLED_FEATURES)
