// What the process's references to MPI's names are bound to: this module, another tool, or MPI itself.
// `mpi` is a handle of MPI's library.
#pragma once

namespace extrae::mpi {

// Makes the functions that this MPI lacks absent, as they are without the module. A program such as mpi4py
// tests a weak reference or asks dlsym whether a function exists, and would call ours in vain.
void hide_missing_functions(void* mpi);

// Whether the program's calls by this name go to another tool before they can come to the module.
bool is_taken_by_tool(void* mpi, const char* name);
bool is_any_taken_by_tool(void* mpi);

// Warns of a library whose calls go straight to MPI, and so are not recorded.
void warn_of_direct_calls();

}  // namespace extrae::mpi
