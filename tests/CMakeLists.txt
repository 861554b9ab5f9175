if(NOT EXTRAE_BUILD_COMMAND)
  message(FATAL_ERROR "The tests need EXTRAE_BUILD_COMMAND.")
endif()
find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(${doctest_DIR}/doctest.cmake)

add_executable(extrae_tests
  support/main.cpp support/prv_file.cpp support/sandbox.cpp support/synthetic_file.cpp
  format/properties_test.cpp format/schema_test.cpp
  formats/decimal_test.cpp io/text_test.cpp platforms/loaded_object_test.cpp
  reader/damage_test.cpp reader/joining_test.cpp reader/runs_test.cpp
  merge/clocks_test.cpp merge/regions_test.cpp merge/rows_test.cpp merge/tracks_test.cpp merge/values_test.cpp
  api/events_test.cpp api/lifecycle_test.cpp api/messages_test.cpp api/threads_test.cpp api/tracer_test.cpp
  faults/death_test.cpp faults/exit_test.cpp faults/outputs_test.cpp faults/races_test.cpp faults/storage_test.cpp
  faults/file_systems_test.cpp
  config/buffers_test.cpp config/command_test.cpp config/control_test.cpp config/merging_test.cpp config/xml_test.cpp
  cli/merge_test.cpp cli/run_test.cpp
  project/install_test.cpp project/layering_test.cpp)
target_include_directories(extrae_tests PRIVATE .)
target_link_libraries(extrae_tests PRIVATE extrae extrae_merge extrae_platform doctest::doctest rapidcheck)
target_compile_definitions(extrae_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")
# More would only lengthen the build.
target_compile_options(extrae_tests PRIVATE -O1)
add_dependencies(extrae_tests extrae_archive extrae_cli)
add_subdirectory(campaign)

if(EXTRAE_HAS_JAVA)
  include(UseJava)
  set(CMAKE_JAVA_COMPILE_FLAGS ${EXTRAE_JAVAC_FLAGS})
  file(GLOB java_programs CONFIGURE_DEPENDS java/programs/*.java)
  add_jar(scenarios SOURCES ${java_programs} INCLUDE_JARS extrae_jar)
  add_jar(own_copy SOURCES java/own_copy/es/bsc/cepbatools/extrae/Wrapper.java)
  add_dependencies(extrae_tests scenarios own_copy)
  target_sources(extrae_tests PRIVATE java/wrapper_test.cpp)
  file(GLOB java_tests CONFIGURE_DEPENDS java/test_*.py)
else()
  add_test(NAME java COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: there is no JDK, or EXTRAE_BUILD_JAVA is off")
  set_tests_properties(java PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endif()

doctest_discover_tests(extrae_tests PROPERTIES
  TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:" ENVIRONMENT "RC_PARAMS=seed=1")

if(TARGET extrae_python)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  if(EXTRAE_HAS_JAVA)
    add_library(jvm_host MODULE python/jvm_host.cpp)
    target_include_directories(jvm_host SYSTEM PRIVATE ${EXTRAE_JNI_INCLUDE_DIR} ${EXTRAE_JNI_INCLUDE_DIR}/linux)
    target_link_libraries(jvm_host PRIVATE extrae)
  endif()
else()
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: no Python headers, or EXTRAE_BUILD_PYTHON is off")
  set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endif()

# These read our output with other people's Python packages, which scripts/test puts in this environment.
set(EXTRAE_TEST_PYTHON ${PROJECT_BINARY_DIR}/python/bin/python CACHE FILEPATH "Has tests/requirements.txt and otf2")
file(GLOB format_tests CONFIGURE_DEPENDS formats/test_*.py headers/test_*.py modules/test_*.py project/test_*.py
  workflows/test_*.py report/test_*.py filter/test_*.py html/test_*.py profile/test_*.py platforms/test_*.py
  api/test_*.py docs/test_*.py promises/test_*.py fuzz/test_*.py)
foreach(file IN LISTS format_tests java_tests python_tests)
  cmake_path(GET file STEM name)
  add_test(NAME ${name} COMMAND ${EXTRAE_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT TEST_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()

add_executable(tangled_job modules/tangled_job.cpp support/synthetic_file.cpp)
target_include_directories(tangled_job PRIVATE .)
target_link_libraries(tangled_job PRIVATE extrae_format)

add_subdirectory(bench)
add_subdirectory(fuzz)
