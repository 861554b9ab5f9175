add_subdirectory(info)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp top/*.cpp watch/*.cpp)
add_executable(extrae_cli ${sources})
target_link_libraries(extrae_cli PRIVATE extrae_config extrae_info extrae_offline extrae_parallel extrae_with_CLI11
  extrae_with_spdlog)
extrae_program(extrae_cli extrae)
extrae_other_names(bin extrae mpi2prv mpimpi2prv)

extrae_use_offline_headers(extrae_cli)
extrae_optimise_lightly(${sources})
# Apart, so that a change to another source does not compile CLI11 and spdlog again.
list(REMOVE_ITEM sources dispatch.cpp messages.cpp)
extrae_compile_by_folder(extrae_cli ${sources})
