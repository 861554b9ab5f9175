extrae_module(runtime IN_HOST
  SOURCES abandoned_call.cpp block_ring.cpp bound.cpp ended_recordings.cpp lasting_shares.cpp recording_bound.cpp
          buffer_plan.cpp categories.cpp controls.cpp data_file.cpp definition_log.cpp definitions.cpp
          ending.cpp exit_hooks.cpp fork_wipe.cpp identity.cpp java_flags.cpp lifecycle.cpp lineage.cpp loaded_code.cpp
          merge_command.cpp merge_job.cpp module_files_none.cpp output_claim.cpp process.cpp process_definitions.cpp
          process_pauses.cpp profiler.cpp recorder.cpp recording.cpp recording_buffers.cpp recording_end.cpp
          recording_files.cpp recording_profile.cpp recording_properties.cpp region_filter.cpp run_hooks.cpp run_plan.cpp
          saved_totals.cpp session_settings.cpp slot_chain.cpp slot_pool.cpp this_thread.cpp thread_binding.cpp
          watcher.cpp
  USES extrae_format extrae_platform extrae_config extrae_fold extrae_rules)
extrae_uses_tls(abandoned_call.cpp controls.cpp exit_hooks.cpp lifecycle.cpp recorder.cpp run_hooks.cpp
  thread_binding.cpp)
set(once ending.cpp java_flags.cpp recording_end.cpp recording_files.cpp session_settings.cpp recording_properties.cpp
  watcher.cpp)
# extrae-cmd links these. In one object with those above they would bring the constructor that starts a run.
set(planning lineage.cpp merge_command.cpp merge_job.cpp output_claim.cpp run_plan.cpp)
extrae_runs_rarely(categories.cpp fork_wipe.cpp lifecycle.cpp region_filter.cpp ${once} ${planning})
# Most of their time goes to the system calls around the process lock, or to those that write.
extrae_runs_rarely(abandoned_call.cpp buffer_plan.cpp data_file.cpp definition_log.cpp definitions.cpp exit_hooks.cpp
  identity.cpp process.cpp process_definitions.cpp process_pauses.cpp profiler.cpp recording.cpp recording_buffers.cpp
  recording_profile.cpp run_hooks.cpp slot_chain.cpp slot_pool.cpp thread_binding.cpp)
extrae_runs_rarely(block_ring.cpp bound.cpp ended_recordings.cpp lasting_shares.cpp recording_bound.cpp)
extrae_optimise_without_growth(controls.cpp loaded_code.cpp recorder.cpp)
extrae_compile_by_folder(extrae_runtime ${once})
# Its fences are for readers in other processes, which ThreadSanitizer does not see anyway.
if(EXTRAE_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(saved_totals.cpp PROPERTIES COMPILE_OPTIONS -Wno-tsan)
endif()
