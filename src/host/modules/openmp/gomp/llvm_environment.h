// The variables that make LLVM's runtime behave as libgomp does in this process.
#pragma once

namespace extrae::modules::gomp {

// A copy of the environment, which is never freed, or null if there is no memory. Its settings for OpenMP are
// those that libgomp has arrived at, so the defaults, the syntax and the ignored variables are all libgomp's.
char** make_llvm_environment();
void adapt_to_forked_child(char** environment);

}  // namespace extrae::modules::gomp
