find_package(Threads REQUIRED)
add_executable(heat heat.cpp)
target_compile_features(heat PRIVATE cxx_std_17)
target_link_libraries(heat PRIVATE Extrae::extrae Threads::Threads)
