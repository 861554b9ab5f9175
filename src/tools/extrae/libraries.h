// How `extrae run` gets our libraries into a command.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "tools/extrae/verbs.h"

namespace extrae::cli {

#ifdef __GLIBC__
inline constexpr bool kIsForMusl = false;
#else
inline constexpr bool kIsForMusl = true;
#endif

// The lib of the install that this command is part of.
std::filesystem::path library_directory();

// The names that --with takes.
std::set<std::string> installed_modules();

// Whether the name is wrong or the module was not built, and what to do about it.
std::string explain_missing_module(const std::string& name);

// The variables to set. Throws if a module that is asked for is not in this install.
std::map<std::string, std::string> environment_for_libraries(const RunRequest& request);

// The cause and its remedy, as a clause that follows "PROGRAM recorded nothing; ". A module that
// is loaded but bypassed says so itself, in the process.
std::string why_nothing_was_recorded(const RunRequest& request);

}  // namespace extrae::cli
