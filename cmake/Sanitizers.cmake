# For scripts/test-sanitizers. Such a build is not for installing: everything in it needs the sanitizer's library.

set(EXTRAE_SANITIZE "" CACHE STRING "What -fsanitize= gets: address,undefined or thread")
set(EXTRAE_UNSANITIZED "" CACHE STRING "Targets that are compiled as usual all the same")
mark_as_advanced(EXTRAE_SANITIZE EXTRAE_UNSANITIZED)

if(EXTRAE_SANITIZE)
  string(REPLACE ";" "$<SEMICOLON>" exempt_targets "${EXTRAE_UNSANITIZED}")
  foreach(flag -fsanitize=${EXTRAE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
      $<$<CONFIG:Release>:-O1> $<$<CONFIG:Release>:-g1>)
    add_compile_options("$<$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${exempt_targets}>>:${flag}>")
  endforeach()
  add_link_options(-fsanitize=${EXTRAE_SANITIZE})
  if(EXTRAE_SANITIZE MATCHES undefined AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Beside AddressSanitizer's library, the shared one ignores log_path, and a test may swallow its report.
    add_link_options(-static-libubsan LINKER:--exclude-libs,libubsan.a)
  endif()
  # A sanitizer wraps the C++ library's functions, and finds the real ones only in a shared library.
  set(EXTRAE_OWN_CXX_LIBRARY "")
else()
  set(EXTRAE_OWN_CXX_LIBRARY -static-libstdc++ -static-libgcc)
endif()
