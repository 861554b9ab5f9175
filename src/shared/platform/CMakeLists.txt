extrae_header_library(rapidjson rapidjson/encodedstream.h rapidjson-dev)
set(c_library c_library_glibc.cpp)
if(EXTRAE_IS_MUSL)
  set(c_library c_library_musl.cpp)
endif()
extrae_module(platform IN_HOST
  SOURCES clock.cpp corrected_counter.cpp diagnostics.cpp environment.cpp exec.cpp file_system.cpp fixed_text.cpp
          futex_lock.cpp guarded_file.cpp host_guard.cpp launch.cpp loaded_object.cpp node_facts.cpp other_threads.cpp
          process_facts.cpp unicode.cpp watcher_socket.cpp ${c_library}
  USES Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(extrae_platform PRIVATE extrae_with_rapidjson)
extrae_uses_tls(host_guard.cpp)
extrae_runs_rarely(diagnostics.cpp environment.cpp exec.cpp file_system.cpp guarded_file.cpp launch.cpp
  loaded_object.cpp node_facts.cpp other_threads.cpp process_facts.cpp unicode.cpp watcher_socket.cpp)
