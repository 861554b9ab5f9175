extrae_module(merge
  SOURCES causality.cpp level_types.cpp marks.cpp regions.cpp thread_tasks.cpp track_rows.cpp tracks.cpp
          clock_alignment.cpp code_locations.cpp code_map.cpp definitions.cpp labels.cpp layout.cpp merged_trace.cpp
          message_matcher.cpp wildcard_receives.cpp occupancy.cpp row_plan.cpp shared_tick_maps.cpp side_records.cpp stream_player.cpp survey.cpp tasks.cpp
          call_tracker.cpp communicators.cpp interleaving.cpp joined_trace.cpp measured_clocks.cpp
          playback.cpp properties.cpp tick_map.cpp time_slices.cpp
          merged_profile.cpp profile_part.cpp profile_traffic.cpp refold.cpp
          gaps.cpp thread_numbers.cpp
  USES extrae_model extrae_profile extrae_reader extrae_symbols)
