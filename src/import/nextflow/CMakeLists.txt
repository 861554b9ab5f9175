extrae_module(import_nextflow
  SOURCES columns.cpp file_text.cpp journal.cpp nextflow.cpp picture.cpp schedule.cpp trace_file.cpp values.cpp
  USES extrae_io extrae_model)
