add_subdirectory(info)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
add_executable(extrae_cli ${sources})
target_link_libraries(extrae_cli PRIVATE extrae_config extrae_info extrae_offline extrae_parallel extrae_with_CLI11
  extrae_with_spdlog)
extrae_program(extrae_cli extrae)
extrae_other_names(bin extrae mpi2prv mpimpi2prv)
