extrae_module(export_perfetto SOURCES name_table.cpp packet_writer.cpp perfetto.cpp thread_tracks.cpp timeline.cpp
              USES extrae_analysis extrae_io extrae_model extrae_with_protozero)
