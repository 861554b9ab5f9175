# cmake -DNM=... -DLIBRARIES=... -DOUTPUT=... -P: a C file that defines, with no content, what the libraries export.

execute_process(COMMAND ${NM} --dynamic --defined-only --portability ${LIBRARIES} OUTPUT_VARIABLE listing
  COMMAND_ERROR_IS_FATAL ANY)
# A name with a version is left to the C library, so that the program asks for the right one.
string(REGEX MATCHALL "\n[A-Za-z0-9_]+ [TWDRB] " symbols "${listing}")
list(TRANSFORM symbols REPLACE "\n(.*) [TW] " "void \\1(void) { __builtin_trap()@ }\n")
list(TRANSFORM symbols REPLACE "\n(.*) [DRB] " "const void* const \\1 = 0@\n")
list(REMOVE_DUPLICATES symbols)
list(JOIN symbols "" source)
string(REPLACE "@" ";" source "${source}")
file(WRITE ${OUTPUT} "${source}")
