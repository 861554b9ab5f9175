# The two readers are compiled again, as code for the host.
extrae_instrumentation(functions hooks.cpp options.cpp decisions.cpp
  ../../../shared/symbols/debug_info.cpp ../../../shared/symbols/elf_file.cpp)
target_link_libraries(extrae-functions PRIVATE extrae_platform extrae_rules)
extrae_use_host_headers(extrae-functions)
