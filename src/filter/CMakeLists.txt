extrae_module(filter SOURCES filtered_trace.cpp USES extrae_analysis extrae_io extrae_model)
