extrae_module(export_otf2 SOURCES otf2.cpp USES extrae_analysis extrae_with_otf2)
