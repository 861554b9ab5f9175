# Finds what the build needs. The libraries are all used as headers, so no installed file depends on them.

include(FeatureSummary)

function(extrae_header_library name header package)
  find_path(EXTRAE_${name}_INCLUDE_DIR ${header})
  if(NOT EXTRAE_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} was not found. Install ${name} (Debian: ${package}).")
  endif()
  add_library(extrae_with_${name} INTERFACE)
  # A cross compiler searches /usr/include last by itself; named here, it would hide the target's C library.
  if(NOT EXTRAE_${name}_INCLUDE_DIR STREQUAL "/usr/include")
    target_include_directories(extrae_with_${name} SYSTEM INTERFACE ${EXTRAE_${name}_INCLUDE_DIR})
  endif()
  target_compile_definitions(extrae_with_${name} INTERFACE ${ARGN})
endfunction()

find_package(Threads REQUIRED)
extrae_header_library(xxhash xxhash.h libxxhash-dev)

if(EXTRAE_BUILD_COMMAND)
  extrae_header_library(fmt fmt/format.h libfmt-dev FMT_HEADER_ONLY)
  extrae_header_library(spdlog spdlog/spdlog.h libspdlog-dev SPDLOG_FMT_EXTERNAL)
  extrae_header_library(CLI11 CLI/CLI.hpp libcli11-dev)
endif()
add_feature_info(command EXTRAE_BUILD_COMMAND "extrae and mpi2prv (EXTRAE_BUILD_COMMAND)")

set(EXTRAE_HAS_JAVA OFF)
if(EXTRAE_BUILD_JAVA)
  find_package(Java 1.8 QUIET COMPONENTS Development)
  if(Java_FOUND)
    # FindJNI also wants the desktop libraries, which a headless JDK lacks.
    file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
    cmake_path(GET javac PARENT_PATH jdk_bin)
    find_path(EXTRAE_JNI_INCLUDE_DIR jni.h HINTS ${jdk_bin}/../include)
    if(EXTRAE_JNI_INCLUDE_DIR)
      set(EXTRAE_HAS_JAVA ON)
      # Newer compilers warn that Java 8 is old, which is the point of it.
      set(EXTRAE_JAVAC_FLAGS -encoding UTF-8 -Xlint:all,-options)
      if(EXTRAE_WARNINGS_AS_ERRORS)
        list(APPEND EXTRAE_JAVAC_FLAGS -Werror)
      endif()
      if(Java_VERSION VERSION_GREATER_EQUAL 9)
        list(APPEND EXTRAE_JAVAC_FLAGS --release 8)
      endif()
    endif()
  endif()
endif()
add_feature_info(java EXTRAE_HAS_JAVA "the jar and its JNI shim (needs a JDK; Debian: default-jdk-headless)")
