// For a taskloop, LLVM's runtime reports an address of its own. The program's is further up the stack.
#pragma once

#include <string_view>

namespace extrae::modules::openmp {

// How the path of the library in gomp/ ends.
inline constexpr std::string_view kOurLibgomp = "/extrae-openmp/libgomp.so.1";

// Before any callback, with any of the runtime's functions.
void locate_runtime(const void* function);

// `code` is a return address on this stack. Gives the first from there on that is not the runtime's, or
// `code`.
const void* program_code(const void* code);

// The same, but only for an address in our libgomp, which is there when that could not make a tail call.
const void* caller_of_forwarder(const void* code);

}  // namespace extrae::modules::openmp
