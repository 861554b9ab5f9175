extrae_module(format IN_HOST SOURCES checksum.cpp schema.cpp USES extrae_with_xxhash)
