extrae_module(io SOURCES file.cpp gzip_reader.cpp line_reader.cpp output_file.cpp pending_path.cpp text.cpp
  USES extrae_format extrae_with_fmt extrae_with_libdeflate extrae_with_zlib Threads::Threads)
if(EXTRAE_HAS_FMT_9)
  target_sources(extrae_io PRIVATE fmt_functions.cpp)
endif()
