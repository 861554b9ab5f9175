// How a module tells the io module that the thread's I/O is a library's, made inside a traced call.
#pragma once

// Null without the io module.
extern "C" [[gnu::weak, gnu::visibility("default")]] void extrae_io_mark_internals(bool is_inside);

namespace extrae::modules {

inline void mark_io_internals(bool is_inside) {
  if (extrae_io_mark_internals != nullptr) extrae_io_mark_internals(is_inside);
}

}  // namespace extrae::modules
