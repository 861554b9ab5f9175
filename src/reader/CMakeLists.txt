extrae_module(reader
  SOURCES chunk_scan.cpp chunk_store.cpp cursor.cpp file_index.cpp file_list.cpp inputs.cpp
          raw_file.cpp record_text.cpp runs.cpp salvage.cpp totals_index.cpp
          live_file_move.cpp
  USES extrae_format extrae_io)
