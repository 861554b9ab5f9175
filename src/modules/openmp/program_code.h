// For a taskloop, LLVM's runtime reports an address of its own. The program's is further up the stack.
#pragma once

namespace extrae::modules::openmp {

// Before any callback, with any of the runtime's functions.
void locate_runtime(const void* function);

// `code` is a return address on this stack. Gives the first from there on that is not the runtime's, or
// `code`.
const void* program_code(const void* code);

}  // namespace extrae::modules::openmp
