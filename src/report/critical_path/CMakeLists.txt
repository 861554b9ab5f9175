extrae_module(critical_path
  SOURCES critical_path.cpp mpi_waits.cpp path.cpp path_table.cpp step_meter.cpp thread_waits.cpp wait_finder.cpp
          workflow_path.cpp
  USES extrae_analysis extrae_io extrae_model extrae_report)
