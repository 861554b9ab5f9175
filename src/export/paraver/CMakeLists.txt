extrae_module(export_paraver SOURCES fixed_point.cpp joint_body.cpp label_files.cpp paraver.cpp prv_writer.cpp
  USES extrae_io extrae_model)
