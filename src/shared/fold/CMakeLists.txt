extrae_module(fold IN_HOST
  SOURCES buckets.cpp calls.cpp cpu_time.cpp folder.cpp timelines.cpp meanings.cpp saving.cpp shared_feed.cpp states.cpp table.cpp values.cpp
  USES extrae_format)
extrae_runs_rarely(buckets.cpp meanings.cpp saving.cpp)
extrae_optimise_without_growth(calls.cpp cpu_time.cpp folder.cpp shared_feed.cpp table.cpp)
