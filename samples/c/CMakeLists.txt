add_executable(primes primes.c)
target_link_libraries(primes PRIVATE Extrae::extrae)
