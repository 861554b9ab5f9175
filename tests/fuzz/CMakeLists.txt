add_library(fuzz_targets OBJECT consumers.cpp raw_input.cpp setting_targets.cpp targets.cpp trace_targets.cpp)
target_include_directories(fuzz_targets PUBLIC ..)
target_link_libraries(fuzz_targets PUBLIC extrae_config extrae_export_html extrae_export_paraver extrae_export_perfetto
  extrae_filter extrae_import_nextflow extrae_import_paraver extrae_merge extrae_report)
if(EXTRAE_HAS_OTF2)
  target_link_libraries(fuzz_targets PUBLIC extrae_export_otf2)
  target_compile_definitions(fuzz_targets PRIVATE EXTRAE_HAS_OTF2)
endif()
target_compile_options(fuzz_targets PRIVATE -O1)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=mmap)

# Runs inputs through a target with any compiler.
add_executable(fuzz_replay replay.cpp)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)

# Only scripts/fuzz builds it, with clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp mutators.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# That build compiles the common headers and fmt only once.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer")
  target_link_libraries(fuzz_targets PUBLIC fmt)
  target_precompile_headers(extrae_io PRIVATE <algorithm> <deque> <filesystem> <functional> <future> <map> <memory>
    <queue> <set> <span> <unordered_map> <variant> <vector> <fmt/format.h>)
  foreach(module IN ITEMS analysis critical_path export_html export_otf2 export_paraver export_perfetto filter
      import_nextflow import_paraver merge reader report)
    if(TARGET extrae_${module})
      target_precompile_headers(extrae_${module} REUSE_FROM extrae_io)
    endif()
  endforeach()
endif()
