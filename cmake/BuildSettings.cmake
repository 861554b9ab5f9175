# Compiler settings, and the helpers that every folder declares its targets with.

include(CheckCXXCompilerFlag)
include(${CMAKE_CURRENT_LIST_DIR}/Sanitizers.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
# The archive is prelinked from real object files, and some sources have flags of their own.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)

# A compiler cache shares no objects that were made with a precompiled header, and clang stops at one that was made
# with other flags. Under a sanitizer the flags differ between targets.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR EXTRAE_SANITIZE
    OR "${CMAKE_CXX_COMPILER_LAUNCHER};${CMAKE_CXX_COMPILER}" MATCHES "ccache")
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(CMAKE_PCH_WARN_INVALID OFF)

# The build tree is laid out like an install, because the parts find each other by relative paths.
set(EXTRAE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(EXTRAE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
file(MAKE_DIRECTORY ${EXTRAE_BIN_DIR} ${EXTRAE_LIB_DIR} ${PROJECT_BINARY_DIR}/include)

if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  add_compile_options(-Wno-restrict)  # it misfires on "text" + std::string (GCC bug 105651)
endif()
# By default gcc collects its garbage from 128 MB on, which takes a tenth of the time of our larger sources.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)
if(EXTRAE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# A static library of our own.
function(extrae_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "IN_HOST" "" "SOURCES;USES")
  add_library(extrae_${name} STATIC ${arg_SOURCES})
  target_include_directories(extrae_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(extrae_${name} PUBLIC ${arg_USES})
  if(arg_IN_HOST)
    extrae_runs_in_host(extrae_${name})
    extrae_use_host_headers(extrae_${name})
  endif()
endfunction()

# Compiles the given sources of each folder as one, since most of the time goes to the headers that they share. So
# their private names must differ. It is not for the runtime's fast paths, whose inlining is tuned file by file.
# CMake's own unity builds leave out every source that has options; here a folder takes those of its last source.
function(extrae_compile_by_folder target)
  if(NOT EXTRAE_UNITY_BUILD)
    return()
  endif()
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    list(APPEND groups ${group})
    string(APPEND includes_of_${group} "#include \"${path}\"\n")
    get_property(options_of_${group} SOURCE ${source} PROPERTY COMPILE_OPTIONS)
    get_property(skips_headers_${group} SOURCE ${source} PROPERTY SKIP_PRECOMPILE_HEADERS)
    set_property(SOURCE ${source} PROPERTY HEADER_FILE_ONLY ON)
  endforeach()
  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/unity/${group}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${includes_of_${group}}")
    set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS ${options_of_${group}})
    set_property(SOURCE ${file} PROPERTY SKIP_PRECOMPILE_HEADERS ${skips_headers_${group}})
    target_sources(${target} PRIVATE ${file})
  endforeach()
endfunction()

# For offline sources that are not on the path of a merge's events. They compile in three quarters of the time.
function(extrae_optimise_lightly)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
endfunction()

# The precompiled headers that src/offline/CMakeLists.txt lists.
function(extrae_use_offline_headers target)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM extrae_offline_headers)
    # They were made for a library, and a program's -fPIE would not match.
    target_compile_options(${target} PRIVATE -fPIC)
  endif()
endfunction()

# For code that is loaded into the traced program.
function(extrae_runs_in_host target)
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -fno-plt -ffunction-sections -fdata-sections)
  # There the loader counts on the linker's stub for __tls_get_addr, and a call that goes round it crashes.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)")
    target_compile_options(${target} PRIVATE -fplt)
  endif()
  # A "unique" symbol cannot be made local to the static library.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
endfunction()

# Precompiled standard headers for code in the host, which leave its objects as they are. They declare much of the C
# library, so they are not for sources that replace its functions. Nor are they for sources with other optimisation
# options, since gcc takes some of those from the precompiled file.
set(EXTRAE_HOST_HEADERS <algorithm> <array> <atomic> <optional> <span> <string_view>)
function(extrae_use_host_headers target)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  if(NOT TARGET extrae_host_headers)
    file(CONFIGURE OUTPUT host_headers.cpp CONTENT "")
    add_library(extrae_host_headers OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/host_headers.cpp)
    extrae_runs_in_host(extrae_host_headers)
    target_precompile_headers(extrae_host_headers PRIVATE ${EXTRAE_HOST_HEADERS})
  endif()
  target_precompile_headers(${target} REUSE_FROM extrae_host_headers)
endfunction()

# For sources that touch thread-local storage. TLS descriptors are nearly as fast as the initial-exec model,
# yet cannot make dlopen fail. Before glibc 2.40 their x86-64 slow path overwrites vector registers, so these
# sources must keep nothing there.
check_cxx_compiler_flag("-mtls-dialect=gnu2 -mgeneral-regs-only" EXTRAE_HAS_GNU2_TLS)
function(extrae_uses_tls)
  # Without vector registers clang cannot parse the C++ library's headers.
  if(EXTRAE_HAS_GNU2_TLS AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-mtls-dialect=gnu2;-mgeneral-regs-only"
      SKIP_PRECOMPILE_HEADERS ON)
  elseif(EXTRAE_HAS_GNU2_TLS AND EXTRAE_IS_MUSL)
    # musl's slow path keeps every register. Zig would have frame pointers even in optimised code.
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-mtls-dialect=gnu2;-fomit-frame-pointer")
  endif()
endfunction()

# For sources in the host that run once in a process, or once for each of its runs.
function(extrae_runs_rarely)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
  set_property(SOURCE ${ARGN} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# For sources in the host that run often, but gain nothing from the copies that -O3 makes. The runtime has a size limit.
function(extrae_optimise_without_growth)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  set_property(SOURCE ${ARGN} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Zig's compiler refuses these options. Its own libraries have hidden symbols, and it links only what is needed.
include(CheckLinkerFlag)
set(EXTRAE_OWN_SYMBOLS_FIRST LINKER:--exclude-libs,ALL,--as-needed,-Bsymbolic-functions)
check_linker_flag(C ${EXTRAE_OWN_SYMBOLS_FIRST} EXTRAE_CAN_EXCLUDE_LIBRARIES)
if(NOT EXTRAE_CAN_EXCLUDE_LIBRARIES)
  set(EXTRAE_OWN_SYMBOLS_FIRST LINKER:-Bsymbolic)
endif()

# A shared library that exports what `map` lists, needs no C++ library, and is never unloaded: thread and
# exit callbacks point into it.
function(extrae_host_library target map)
  extrae_runs_in_host(${target})
  target_link_options(${target} PRIVATE ${EXTRAE_OWN_CXX_LIBRARY}
    LINKER:--version-script,${map},--gc-sections ${EXTRAE_OWN_SYMBOLS_FIRST}
    LINKER:-z,defs,-z,now,-z,nodelete)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map} LIBRARY_OUTPUT_DIRECTORY $<1:${EXTRAE_LIB_DIR}>)
endfunction()

# A program in bin. Job scripts often put another compiler's C++ library on the path, so it carries its own.
function(extrae_program target name)
  target_link_options(${target} PRIVATE ${EXTRAE_OWN_CXX_LIBRARY} LINKER:--gc-sections)
  if(EXTRAE_IS_MUSL)
    target_link_options(${target} PRIVATE LINKER:-z,stack-size=8388608)  # or musl gives each thread 128 KiB
  endif()
  # With a generator expression, a generator of several configurations adds no folder of its own.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY $<1:${EXTRAE_BIN_DIR}>)
  install(TARGETS ${target} RUNTIME DESTINATION bin)
endfunction()

# Other names for a file, in the build tree and in the install. `directory` is relative to the prefix.
function(extrae_other_names directory file)
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/${directory}/${name} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/${directory}/${name} DESTINATION ${directory})
  endforeach()
endfunction()
