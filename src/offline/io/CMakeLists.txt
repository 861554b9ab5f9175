file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources fmt_functions.cpp)
extrae_module(io SOURCES ${sources}
  USES extrae_format extrae_platform extrae_with_fmt extrae_with_libdeflate extrae_with_zlib Threads::Threads)
extrae_use_offline_headers(extrae_io)
extrae_compile_by_folder(extrae_io ${sources})
if(EXTRAE_HAS_FMT_9)
  target_sources(extrae_io PRIVATE fmt_functions.cpp)
  # gcc 14 takes a copy in fmt's big integers for one beyond their end.
  set_source_files_properties(fmt_functions.cpp PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
endif()
