// What the loaded code asks of libgomp, according to its dynamic sections.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace extrae::modules::gomp {

// The texts last while the library stays loaded.
struct Import {
  size_t entry;
  const char* importer;
};

// The first entry point that is imported and matches.
std::optional<Import> find_import(bool (*matches)(size_t entry));

struct User {
  const void* address;  // of a part of it
  const char* libgomp;  // the file that it asks for; Python's wheels give their copies other names
};

// The first program or library that depends on a libgomp.
std::optional<User> find_user_of_libgomp();

// It grows whenever a library is loaded.
uint64_t count_loads();

}  // namespace extrae::modules::gomp
