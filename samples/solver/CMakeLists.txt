add_executable(solver solver.cpp)
target_compile_features(solver PRIVATE cxx_std_17)
target_link_libraries(solver PRIVATE Extrae::extrae)
