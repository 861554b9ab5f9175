add_executable(extrae_cli check.cpp child_process.cpp config.cpp config_texts.cpp dispatch.cpp dump.cpp
  finish.cpp labelled_trace.cpp main.cpp merge.cpp merge_settings.cpp
  mpi2prv.cpp outputs.cpp progress_bar.cpp report.cpp run.cpp)
target_link_libraries(extrae_cli PRIVATE extrae_config extrae_export_paraver extrae_export_perfetto
  extrae_import_paraver extrae_merge extrae_with_CLI11 extrae_with_spdlog)
if(EXTRAE_HAS_OTF2)
  target_link_libraries(extrae_cli PRIVATE extrae_export_otf2)
  set_source_files_properties(outputs.cpp PROPERTIES COMPILE_DEFINITIONS EXTRAE_HAS_OTF2)
endif()
# Job scripts often put another compiler's C++ library on the path.
target_link_options(extrae_cli PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
set_target_properties(extrae_cli PROPERTIES OUTPUT_NAME extrae RUNTIME_OUTPUT_DIRECTORY ${EXTRAE_BIN_DIR})
install(TARGETS extrae_cli RUNTIME DESTINATION bin)
extrae_other_names(bin extrae mpi2prv)
