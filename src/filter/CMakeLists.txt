extrae_module(filter
  SOURCES choice.cpp cutter.cpp event_cutter.cpp filter_file.cpp filtered_trace.cpp long_regions.cpp name_patterns.cpp
          region_costs.cpp rule_book.cpp target_ranks.cpp task_selection.cpp type_roles.cpp used_labels.cpp
  USES extrae_analysis extrae_io extrae_model extrae_rules)
