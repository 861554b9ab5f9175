add_executable(extrae_cmd locked_file.cpp main.cpp script_recording.cpp steps.cpp write_outputs.cpp)
target_link_libraries(extrae_cmd PRIVATE extrae_runtime)
extrae_program(extrae_cmd extrae-cmd)
