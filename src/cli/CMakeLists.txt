add_executable(extrae_cli check.cpp child_process.cpp dispatch.cpp dump.cpp finish.cpp main.cpp merge.cpp
  mpi2prv.cpp outputs.cpp report.cpp run.cpp)
target_link_libraries(extrae_cli PRIVATE extrae_config extrae_export_paraver extrae_merge extrae_with_CLI11
  extrae_with_spdlog)
# Job scripts often put another compiler's C++ library on the path.
target_link_options(extrae_cli PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(extrae_cli PROPERTIES OUTPUT_NAME extrae RUNTIME_OUTPUT_DIRECTORY ${EXTRAE_BIN_DIR})
install(TARGETS extrae_cli RUNTIME DESTINATION bin)
extrae_other_names(bin extrae mpi2prv)
