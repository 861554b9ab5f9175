# cmake -DNM=... -DLIBRARIES=... -DOUTPUT=... -P: a C file that defines what the libraries export.
# At run time only a module that looks for the function it hides comes to one of these, and it is sent on to the next.

execute_process(COMMAND ${NM} --dynamic --defined-only --portability ${LIBRARIES} OUTPUT_VARIABLE listing
  COMMAND_ERROR_IS_FATAL ANY)
# A name with a version is left to the C library, so that the program asks for the right one.
string(REGEX MATCHALL "\n[A-Za-z0-9_]+ [TWDRB] " symbols "${listing}")
# With --as-needed the linker keeps this library for MPI_Init, and MPI's own for the other calls.
set(inits ${symbols})
list(FILTER inits INCLUDE REGEX "\n(MPI_Init|mpi_init_)")
list(FILTER symbols EXCLUDE REGEX "\n(P?MPIX?|mpix?)_")
list(APPEND symbols ${inits})
list(TRANSFORM symbols REPLACE "\n(.*) [TW] " [[
static void* after_\1(void) { return dlsym(RTLD_NEXT, "\1")@ }
void stub_\1(void) __asm__("\1") __attribute__((ifunc("after_\1")))@
]])
# This listing does not tell thread-local data from other data, and the linker insists on the difference.
list(TRANSFORM symbols REPLACE "\n(Extrae_innermost_call_) [DB] " "__thread unsigned \\1@\n")
list(TRANSFORM symbols REPLACE "\n(.*) [DRB] " "const void* const \\1 = 0@\n")
list(REMOVE_DUPLICATES symbols)
list(JOIN symbols "" source)
string(REPLACE "@" ";" source "${source}")
file(WRITE ${OUTPUT} "#define _GNU_SOURCE\n#include <dlfcn.h>\n${source}")
