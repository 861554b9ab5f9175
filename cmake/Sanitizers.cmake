# For scripts/test-sanitizers. Such a build is not for installing: everything in it needs the sanitizer's library.

set(EXTRAE_SANITIZE "" CACHE STRING "What -fsanitize= gets: address,undefined or thread")
mark_as_advanced(EXTRAE_SANITIZE)

if(EXTRAE_SANITIZE)
  add_compile_options(-fsanitize=${EXTRAE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${EXTRAE_SANITIZE})
  # A sanitizer wraps the C++ library's functions, and finds the real ones only in a shared library.
  set(EXTRAE_OWN_CXX_LIBRARY "")
else()
  set(EXTRAE_OWN_CXX_LIBRARY -static-libstdc++ -static-libgcc)
endif()
