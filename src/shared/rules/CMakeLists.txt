extrae_module(rules IN_HOST SOURCES rule_files.cpp rules.cpp text_file.cpp USES extrae_platform)
# It is part of the runtime, and runs once for each name.
target_compile_options(extrae_rules PRIVATE -Os)
set_target_properties(extrae_rules PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
