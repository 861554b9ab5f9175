extrae_module(import_paraver
  SOURCES communicators.cpp flaws.cpp header_line.cpp late_records.cpp paraver.cpp pcf.cpp record_parser.cpp row.cpp
  USES extrae_io extrae_model)
