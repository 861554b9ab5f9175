# Extrae's library names, each the runtime with some modules.
#
# They are ELF filters: the loader puts the real libraries in the filter's own place in the search order. As plain
# dependencies they would come after libmpi and libc, and take over nothing. The filter's symbols only serve the linker.

# extrae_filter(name module...): the target extrae_NAME, which is libNAME.so.
function(extrae_filter name)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  list(TRANSFORM ARGN REPLACE ".+" "LINKER:-f,lib\\0.so" OUTPUT_VARIABLE filters)
  add_custom_command(OUTPUT ${name}.c
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DLIBRARIES=$<TARGET_FILE:extrae>;${files}" -DOUTPUT=${name}.c
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_stubs.cmake
    DEPENDS extrae ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_stubs.cmake VERBATIM)
  add_library(extrae_${name} SHARED ${name}.c)
  # dlsym goes by its return address.
  target_compile_options(extrae_${name} PRIVATE -w -fno-builtin -fno-optimize-sibling-calls)
  target_link_libraries(extrae_${name} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(extrae_${name} PRIVATE LINKER:-F,libextrae.so.1,-z,nodelete ${filters})
  set_target_properties(extrae_${name} PROPERTIES OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# extrae_combination(NAMES name... MODULES module...): the first name is the file's, and the others are links.
function(extrae_combination)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "NAMES;MODULES")
  list(TRANSFORM arg_MODULES PREPEND extrae-)
  foreach(module IN LISTS arg_MODULES)
    if(NOT TARGET ${module})
      return()
    endif()
  endforeach()
  list(POP_FRONT arg_NAMES name)
  extrae_filter(${name} ${arg_MODULES} extrae-functions)
  install(TARGETS extrae_${name} LIBRARY DESTINATION lib)

  # Programs that were linked against Extrae ask for the name with its release in it.
  list(TRANSFORM arg_NAMES REPLACE ".+" "lib\\0.so" OUTPUT_VARIABLE links)
  list(APPEND arg_NAMES ${name})
  list(TRANSFORM arg_NAMES REPLACE ".+" "lib\\0-${EXTRAE_API_VERSION}.so")
  list(APPEND links ${arg_NAMES})
  extrae_other_names(lib lib${name}.so ${links})
  set_target_properties(extrae_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${EXTRAE_LIB_DIR}>
    EXTRAE_OTHER_NAMES "${links}")
endfunction()

# For the wheel. In an install these names are links to the runtime.
extrae_filter(seqtrace)
set_property(TARGET extrae_seqtrace PROPERTY EXTRAE_OTHER_NAMES libextrae.so libseqtrace-${EXTRAE_API_VERSION}.so)

extrae_combination(NAMES pttrace MODULES pthread)
extrae_combination(NAMES omptrace MODULES openmp)
extrae_combination(NAMES mpitrace mpitracef mpitracecf MODULES mpi)
extrae_combination(NAMES ompitrace ompitracef ompitracecf MODULES mpi openmp)
extrae_combination(NAMES ptmpitrace ptmpitracef ptmpitracecf MODULES mpi pthread)
extrae_combination(NAMES cudatrace MODULES cuda)
extrae_combination(NAMES cudampitrace cudampitracef cudampitracecf MODULES mpi cuda)
