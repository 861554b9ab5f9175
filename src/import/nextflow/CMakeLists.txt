extrae_module(import_nextflow
  SOURCES arrows.cpp columns.cpp file_text.cpp heading.cpp journal.cpp legend.cpp nextflow.cpp picture.cpp
          row_matcher.cpp schedule.cpp trace_file.cpp values.cpp
  USES extrae_io extrae_model)
