extrae_module(report
  SOURCES call_catalogue.cpp call_collector.cpp collect.cpp collective_matcher.cpp csv_writer.cpp event_tables.cpp
    groups.cpp histogram.cpp human.cpp json_writer.cpp known_types.cpp process_collector.cpp process_table.cpp
    region_collector.cpp region_tables.cpp report.cpp state_collector.cpp state_tables.cpp summary.cpp table.cpp
    tables.cpp terminal_text.cpp text_writer.cpp traffic_tables.cpp value_collector.cpp profile_calls.cpp profile_totals.cpp
  USES extrae_analysis extrae_critical_path extrae_io extrae_model extrae_with_json)
add_subdirectory(critical_path)
