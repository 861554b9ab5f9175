// Which code belongs to the system and which to the program. A call's site is its nearest frame that is the
// program's. The modules and the merge go by the same rules, so that the frame is in the trace.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace extrae::symbols {

constexpr bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [text](std::string_view start) { return text.starts_with(start); });
}

// One in the system's directories, or a language's runtime or ours wherever it is installed.
constexpr bool is_system_library(std::string_view path) {
  std::string_view name = path;
  name.remove_prefix(path.rfind('/') + 1);
  if (name.find(".so") == std::string_view::npos) return false;
  return starts_with_any(path, {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"}) ||
         starts_with_any(name, {"ld-linux", "ld-2.", "libc.", "libc-2.", "libpthread", "libstdc++", "libc++",
                                "libgcc_s", "libgfortran", "libflang_rt", "libifcore", "libgomp", "libomp.",
                                "libiomp5", "libmpi.", "libmpich", "libopen-pal", "libextrae"});
}

// Of the C and C++ libraries, and of whatever else is installed with the system.
constexpr bool is_system_header(std::string_view path) {
  return path.starts_with("/usr/include/") || path.find("/include/c++/") != std::string_view::npos ||
         path.find("/sysroot/usr/include/") != std::string_view::npos;
}

// By its mangled name: code of a language's library that is compiled or linked into the program, such as a
// member of std::vector, and any operator new.
constexpr bool is_system_function(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return symbol == "_start" || symbol.starts_with("_gfortran");
  // These letters say that a name is local, nested or qualified. Digits are the length of an identifier.
  symbol.remove_prefix(std::min(symbol.find_first_not_of("_ZLNrVKRO"), symbol.size()));
  if (starts_with_any(symbol, {"St", "Sa", "Sb", "Ss", "Si", "So", "Sd", "nw", "na"})) return true;
  symbol.remove_prefix(std::min(symbol.find_first_not_of("0123456789"), symbol.size()));
  return starts_with_any(symbol, {"__gnu_", "__cxxabiv1", "__gthread", "__pstl"});
}

}  // namespace extrae::symbols
