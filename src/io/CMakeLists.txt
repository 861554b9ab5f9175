extrae_module(io SOURCES file.cpp line_reader.cpp output_file.cpp pending_path.cpp text.cpp
  USES extrae_with_fmt Threads::Threads)
