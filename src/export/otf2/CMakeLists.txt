extrae_module(export_otf2
  SOURCES archive.cpp communicators.cpp definitions.cpp destination.cpp event_files.cpp first_uses.cpp
          mpi_calls.cpp otf2.cpp pgas_calls.cpp share.cpp
          region_names.cpp slicer.cpp span_ends.cpp survey.cpp translator.cpp vocabulary.cpp
  USES extrae_analysis extrae_with_fmt extrae_with_otf2)
