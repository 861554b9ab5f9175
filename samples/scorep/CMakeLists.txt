add_executable(iterate iterate.c)
target_compile_definitions(iterate PRIVATE SCOREP_USER_ENABLE)
target_link_libraries(iterate PRIVATE Extrae::extrae)
