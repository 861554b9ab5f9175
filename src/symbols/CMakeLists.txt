extrae_module(symbols
  SOURCES binary.cpp debug_info.cpp elf_file.cpp
  USES extrae_format extrae_io ${CMAKE_DL_LIBS})
