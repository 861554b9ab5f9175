// The address that names a construct. For gcc's code that is the function into which its body is outlined.
// Otherwise it is the program's call, which for a taskloop is further up the stack than LLVM's runtime says.
#pragma once

#include <string_view>

namespace extrae::modules::openmp {

// How the path of the library in gomp/ ends.
inline constexpr std::string_view kOurLibgomp = "/extrae-openmp/libgomp.so.1";

// Before any callback, with any of the runtime's functions.
void locate_runtime(const void* function);

// The outlined body of the construct that this thread is starting, or null. Its address is one too high, as a
// return address is. Each body is given once.
const void* take_outlined_body();

// `code` is a return address on this stack. Gives the first from there on that is not the runtime's, or
// `code`.
const void* program_code(const void* code);

// The same, but only for an address in our libgomp, which is there when that could not make a tail call.
const void* caller_of_forwarder(const void* code);

}  // namespace extrae::modules::openmp
