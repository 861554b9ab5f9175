extrae_module(import_paraver SOURCES paraver.cpp USES extrae_io extrae_model)
