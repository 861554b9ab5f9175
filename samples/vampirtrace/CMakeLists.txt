add_executable(relay relay.c)
target_compile_definitions(relay PRIVATE VTRACE)
target_link_libraries(relay PRIVATE Extrae::extrae)
