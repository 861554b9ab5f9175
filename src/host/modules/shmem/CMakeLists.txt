# The standard fixes every signature, so this needs no OpenSHMEM to build.
extrae_instrumentation(shmem active_sets.cpp call.cpp entry_points.cpp job.cpp library.cpp)
extrae_use_host_headers(extrae-shmem)
