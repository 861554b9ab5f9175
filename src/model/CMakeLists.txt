extrae_module(model SOURCES states.cpp)
