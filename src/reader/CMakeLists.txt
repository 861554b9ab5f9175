extrae_module(reader
  SOURCES chunk_scan.cpp chunk_store.cpp cursor.cpp file_index.cpp file_list.cpp inputs.cpp
          live_file_move.cpp raw_file.cpp record_text.cpp removal.cpp runs.cpp salvage.cpp totals_index.cpp
  USES extrae_format extrae_io)
