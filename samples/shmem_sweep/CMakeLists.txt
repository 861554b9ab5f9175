# OpenSHMEM libraries come with a compiler wrapper rather than a CMake package.
find_program(OSHCC oshcc)
if(OSHCC)
  add_custom_command(OUTPUT shmem_sweep COMMAND ${OSHCC} -g -O2 ${CMAKE_CURRENT_SOURCE_DIR}/shmem_sweep.c -o shmem_sweep
    DEPENDS shmem_sweep.c VERBATIM)
  add_custom_target(shmem_sweep_sample ALL DEPENDS shmem_sweep)
endif()
