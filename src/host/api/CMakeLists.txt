add_library(extrae_api OBJECT attribute_records.cpp attributes.cpp control.cpp events.cpp exit.cpp fast_paths.cpp
  fortran_regions.cpp function_settings.cpp labels.cpp module_calls.cpp places.cpp real_attributes.cpp spans.cpp
  track_scopes.cpp)
# Again, since the linker exports nothing from the runtime's archive.
target_sources(extrae_api PRIVATE ../runtime/this_thread.cpp)
target_link_libraries(extrae_api PRIVATE extrae_runtime)
extrae_runs_in_host(extrae_api)
extrae_use_host_headers(extrae_api)
set_source_files_properties(exit.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
extrae_uses_tls(attributes.cpp events.cpp fast_paths.cpp fortran_regions.cpp module_calls.cpp spans.cpp track_scopes.cpp)
extrae_runs_rarely(control.cpp function_settings.cpp labels.cpp module_files.cpp)
extrae_optimise_without_growth(fortran_regions.cpp places.cpp spans.cpp)

set(entry_points $<TARGET_OBJECTS:extrae_api> $<TARGET_OBJECTS:extrae_fortran_routines>)

add_library(extrae SHARED ${entry_points} module_files.cpp)
if(EXTRAE_HAS_GNU2_TLS AND (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR EXTRAE_IS_MUSL)
    AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(extrae PRIVATE fixed_tls_x86_64.cpp)
  extrae_uses_tls(fixed_tls_x86_64.cpp)
endif()
include(CheckFunctionExists)
check_function_exists(__cxa_thread_atexit_impl EXTRAE_HAS_THREAD_DESTRUCTORS)
# On PowerPC the C library finds main in another way.
if(NOT EXTRAE_HAS_THREAD_DESTRUCTORS AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)")
  target_sources(extrae PRIVATE start_main.cpp)
endif()
add_library(Extrae::extrae ALIAS extrae)
target_link_libraries(extrae PRIVATE extrae_runtime)
target_include_directories(extrae INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include>" $<INSTALL_INTERFACE:include>)
set_target_properties(extrae PROPERTIES SOVERSION 1)
extrae_host_library(extrae ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Some toolchains add the older table of symbols too, which glibc has not needed since 2.5.
if(NOT EXTRAE_IS_MUSL)
  target_link_options(extrae PRIVATE LINKER:--hash-style=gnu)
endif()
install(TARGETS extrae EXPORT ExtraeTargets LIBRARY DESTINATION lib)

# The archive holds one prelinked object with only the API global. So the load and exit hooks come along
# with any call, nothing of ours can clash with the program's symbols, and a C compiler can link it.
set(modules extrae_runtime extrae_fold extrae_rules extrae_config extrae_platform extrae_format)
list(TRANSFORM modules REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
if(EXTRAE_HAS_XML)
  list(APPEND archives ${EXTRAE_expat_LIBRARY})
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.map)
file(READ exports.map exports)
string(REGEX MATCHALL "[A-Za-z]+_\\*" api_names "${exports}")
# In a fully static program with musl, nothing would bring in the exit that ours calls.
if(NOT EXTRAE_IS_MUSL)
  list(APPEND api_names exit)
endif()
list(TRANSFORM api_names PREPEND --keep-global-symbol=)
# A toolchain file may name the target and its libraries apart from the compiler.
set(for_target "")
if(CMAKE_SYSROOT)
  list(APPEND for_target --sysroot=${CMAKE_SYSROOT})
endif()
if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILE_OPTIONS_TARGET)
  list(APPEND for_target ${CMAKE_CXX_COMPILE_OPTIONS_TARGET}${CMAKE_CXX_COMPILER_TARGET})
endif()
set(prelink ${CMAKE_CXX_COMPILER} ${for_target} -r -nostdlib -Wl,--force-group-allocation)
set(compiler_libraries -Wl,-Bstatic -lstdc++)
# Zig's compiler refuses those options. Its unwinder comes along, since the one of Debian's musl-gcc needs glibc.
if(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES MATCHES "/libunwind\\.a")
  set(prelink ${CMAKE_LINKER} -r --force-group-allocation --strip-debug)
  set(compiler_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER compiler_libraries INCLUDE REGEX "/lib(c\\+\\+|unwind)\\.a$")
endif()
# The source's reference is weak, which would leave the function out of a fully static program.
if(EXTRAE_HAS_THREAD_DESTRUCTORS)
  list(APPEND prelink -u __cxa_thread_atexit_impl)
endif()
add_custom_command(OUTPUT ${EXTRAE_LIB_DIR}/libextrae.a
  COMMAND ${prelink} -o extrae.o ${entry_points} ${archives} ${compiler_libraries}
  COMMAND ${CMAKE_OBJCOPY} --wildcard ${api_names} extrae.o
  COMMAND ${CMAKE_AR} rcsD ${EXTRAE_LIB_DIR}/libextrae.a extrae.o
  DEPENDS extrae_api extrae_fortran_routines ${entry_points} ${modules} exports.map
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(extrae_archive ALL DEPENDS ${EXTRAE_LIB_DIR}/libextrae.a)
install(FILES ${EXTRAE_LIB_DIR}/libextrae.a DESTINATION lib)

add_library(Extrae::extrae_static STATIC IMPORTED GLOBAL)
set_target_properties(Extrae::extrae_static PROPERTIES
  IMPORTED_LOCATION ${EXTRAE_LIB_DIR}/libextrae.a
  INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include"
  INTERFACE_LINK_LIBRARIES "-pthread;${CMAKE_DL_LIBS}")
add_dependencies(Extrae::extrae_static extrae_archive)

# Programs that were linked against Extrae ask for the name with its release in it.
extrae_other_names(lib libextrae.so.1 libseqtrace.so libseqtrace-${EXTRAE_API_VERSION}.so)
if(NOT EXTRAE_BUILD_MODULES)
  extrae_other_names(lib libextrae.so.1 libpttrace.so libpttrace-${EXTRAE_API_VERSION}.so)
endif()
extrae_other_names(lib libextrae.a libseqtrace.a libpttrace.a)
