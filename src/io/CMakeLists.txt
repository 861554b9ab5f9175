extrae_module(io SOURCES file.cpp gzip_reader.cpp line_reader.cpp output_file.cpp pending_path.cpp text.cpp
  USES extrae_with_fmt extrae_with_libdeflate extrae_with_zlib Threads::Threads)
