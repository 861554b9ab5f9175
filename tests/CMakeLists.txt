if(NOT EXTRAE_BUILD_COMMAND)
  message(FATAL_ERROR "The tests need EXTRAE_BUILD_COMMAND.")
endif()
find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(${doctest_DIR}/doctest.cmake)

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp support/*.cpp)
if(NOT EXTRAE_HAS_JAVA)
  list(FILTER cases EXCLUDE REGEX "^java/")
endif()
add_executable(extrae_tests ${cases})
target_include_directories(extrae_tests PRIVATE .)
target_link_libraries(extrae_tests PRIVATE extrae extrae_offline extrae_platform doctest::doctest rapidcheck)
target_compile_definitions(extrae_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")
# More would only lengthen the build.
target_compile_options(extrae_tests PRIVATE -O1)
# At that level gcc 12 takes std::string(1000, 'x') + "text" for a short string, and warns of a copy beyond its end.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  target_compile_options(extrae_tests PRIVATE -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()
target_precompile_headers(extrae_tests PRIVATE <algorithm> <array> <atomic> <filesystem> <fstream> <map> <set> <sstream>
  <string> <thread> <vector> <doctest/doctest.h>)
# It has doctest's implementation, which a macro before the header asks for.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(extrae_tests extrae_archive extrae_cli)
add_subdirectory(system/campaign)

file(GLOB_RECURSE python_cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
# These are slow or need a GPU, and have scripts of their own.
list(FILTER python_cases EXCLUDE REGEX "^(system/applications|system/packaging|system/release|system/soak|host/modules/cuda)/")

if(EXTRAE_HAS_JAVA)
  include(UseJava)
  set(CMAKE_JAVA_COMPILE_FLAGS ${EXTRAE_JAVAC_FLAGS})
  file(GLOB java_programs CONFIGURE_DEPENDS java/programs/*.java)
  add_jar(scenarios SOURCES ${java_programs} INCLUDE_JARS extrae_jar)
  add_jar(own_copy SOURCES java/own_copy/es/bsc/cepbatools/extrae/Wrapper.java)
  add_dependencies(extrae_tests scenarios own_copy)
else()
  list(FILTER python_cases EXCLUDE REGEX "^java/")
  add_test(NAME java COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: there is no JDK, or EXTRAE_BUILD_JAVA is off")
  set_tests_properties(java PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endif()

doctest_discover_tests(extrae_tests PROPERTIES
  TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:" ENVIRONMENT "RC_PARAMS=seed=1")

if(TARGET extrae_python)
  if(EXTRAE_HAS_JAVA)
    add_library(jvm_host MODULE bindings/python/jvm_host.cpp)
    target_include_directories(jvm_host SYSTEM PRIVATE ${EXTRAE_JNI_INCLUDE_DIR} ${EXTRAE_JNI_INCLUDE_DIR}/linux)
    target_link_libraries(jvm_host PRIVATE extrae)
  endif()
else()
  list(FILTER python_cases EXCLUDE REGEX "^bindings/python/")
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: no Python headers, or EXTRAE_BUILD_PYTHON is off")
  set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endif()

# These read our output with other people's Python packages, which scripts/test puts in this environment.
set(EXTRAE_TEST_PYTHON ${PROJECT_BINARY_DIR}/python/bin/python CACHE FILEPATH "Has tests/requirements.txt and otf2")
foreach(file IN LISTS python_cases)
  cmake_path(GET file STEM name)
  add_test(NAME ${name} COMMAND ${EXTRAE_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT TEST_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

add_executable(tangled_job offline/parallel/tangled_job.cpp support/synthetic_file.cpp)
target_include_directories(tangled_job PRIVATE .)
target_link_libraries(tangled_job PRIVATE extrae_format)

add_subdirectory(bench)
add_subdirectory(fuzz)
