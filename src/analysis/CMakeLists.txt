extrae_module(analysis SOURCES call_patterns.cpp presentation.cpp USES extrae_io extrae_model)
