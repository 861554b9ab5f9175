# Finds what the build needs. Libraries are used as headers or, where there is one, as an archive, so that
# an install does not depend on them.

include(FeatureSummary)

set(EXTRAE_LICENSE_DIR ${PROJECT_BINARY_DIR}/share/doc/extrae/licenses)
file(MAKE_DIRECTORY ${EXTRAE_LICENSE_DIR})

function(extrae_header_library name header package)
  find_path(EXTRAE_${name}_INCLUDE_DIR ${header})
  if(NOT EXTRAE_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} was not found. Install ${name} (Debian: ${package}).")
  endif()
  # Their licences ask that binaries come with their notices. Debian's packages keep those here.
  if(EXISTS /usr/share/doc/${package}/copyright)
    configure_file(/usr/share/doc/${package}/copyright ${EXTRAE_LICENSE_DIR}/${name}.txt COPYONLY)
  endif()
  add_library(extrae_with_${name} INTERFACE)
  # A cross compiler searches /usr/include last by itself; named here, it would hide the target's C library.
  if(NOT EXTRAE_${name}_INCLUDE_DIR STREQUAL "/usr/include")
    target_include_directories(extrae_with_${name} SYSTEM INTERFACE ${EXTRAE_${name}_INCLUDE_DIR})
  endif()
  target_compile_definitions(extrae_with_${name} INTERFACE ${ARGN})
endfunction()

# With the library's possible file names after the package.
function(extrae_linked_library name header package)
  extrae_header_library(${name} ${header} ${package})
  list(TRANSFORM ARGN REPLACE ".+" "lib\\0.a" OUTPUT_VARIABLE archives)
  find_library(EXTRAE_${name}_LIBRARY NAMES ${archives} ${ARGN} REQUIRED)
  target_link_libraries(extrae_with_${name} INTERFACE ${EXTRAE_${name}_LIBRARY})
endfunction()

find_package(Threads REQUIRED)
extrae_header_library(xxhash xxhash.h libxxhash-dev)

if(EXTRAE_BUILD_COMMAND)
  extrae_header_library(fmt fmt/format.h libfmt-dev FMT_HEADER_ONLY)
  extrae_header_library(spdlog spdlog/spdlog.h libspdlog-dev SPDLOG_FMT_EXTERNAL)
  extrae_header_library(CLI11 CLI/CLI.hpp libcli11-dev)
  extrae_header_library(protozero protozero/pbf_writer.hpp libprotozero-dev)
  extrae_linked_library(zlib zlib.h zlib1g-dev z)
  extrae_linked_library(libdeflate libdeflate.h libdeflate-dev deflate)
  find_path(EXTRAE_otf2_INCLUDE_DIR otf2/otf2.h)
  if(EXTRAE_otf2_INCLUDE_DIR)
    extrae_linked_library(otf2 otf2/otf2.h libopen-trace-format2-dev open-trace-format2 otf2)
    set(EXTRAE_HAS_OTF2 ON)
  endif()
endif()
add_feature_info(otf2 EXTRAE_HAS_OTF2 "OTF2 output (needs the OTF2 library; Debian: libopen-trace-format2-dev)")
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
      # Newer compilers warn that Java 8 is old, and all of them that a scope's variable is unused.
      set(EXTRAE_JAVAC_FLAGS -encoding UTF-8 -Xlint:all,-options,-try)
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
