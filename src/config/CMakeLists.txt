extrae_module(config IN_HOST SOURCES settings.cpp USES extrae_platform)
