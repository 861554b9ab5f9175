add_executable(extrae_cli
  cc.cpp check.cpp child_process.cpp completion.cpp config.cpp config_texts.cpp dispatch.cpp dump.cpp end_of_run.cpp
  filter.cpp finish.cpp group_signals.cpp info.cpp inputs.cpp labelled_trace.cpp libraries.cpp main.cpp
  manual_page.cpp merge.cpp merge_settings.cpp messages.cpp mpi2prv.cpp no_records.cpp output_lock.cpp
  output_names.cpp outputs.cpp progress_bar.cpp ptp_tool.cpp ranks.cpp remote_ranks.cpp report.cpp run.cpp
  run_destination.cpp runs.cpp standard_output.cpp)
target_link_libraries(extrae_cli PRIVATE extrae_config extrae_export_html extrae_export_paraver extrae_export_perfetto
  extrae_filter extrae_import_nextflow extrae_import_paraver extrae_merge extrae_parallel extrae_report
  extrae_info extrae_with_CLI11 extrae_with_spdlog ${CMAKE_DL_LIBS})
if(EXTRAE_HAS_OTF2)
  target_link_libraries(extrae_cli PRIVATE extrae_export_otf2)
  set_source_files_properties(outputs.cpp PROPERTIES COMPILE_DEFINITIONS EXTRAE_HAS_OTF2)
endif()
extrae_program(extrae_cli extrae)
extrae_other_names(bin extrae mpi2prv mpimpi2prv)
