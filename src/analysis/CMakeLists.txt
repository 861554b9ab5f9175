extrae_module(analysis SOURCES presentation.cpp USES extrae_io extrae_model)
