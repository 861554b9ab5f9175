add_library(fuzz_targets OBJECT consumers.cpp raw_input.cpp run_file_input.cpp setting_targets.cpp targets.cpp trace_targets.cpp)
target_include_directories(fuzz_targets PUBLIC ..)
target_link_libraries(fuzz_targets PUBLIC extrae_config extrae_offline)
target_compile_options(fuzz_targets PRIVATE -O1)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=mmap)

# Runs inputs through a target with any compiler.
add_executable(fuzz_replay replay.cpp)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)

# Only scripts/fuzz builds it, with clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp mutators.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# That build compiles fmt only once.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer")
  target_link_libraries(fuzz_targets PUBLIC fmt)
endif()
