// The callbacks of the loader and the unwinder as lambdas.
#pragma once

#include <link.h>
#include <sys/auxv.h>
#include <unwind.h>

#include <cstdint>
#include <span>
#include <type_traits>

namespace extrae::platform {

inline std::span<const ElfW(Phdr)> segments_of(const dl_phdr_info& object) {
  return {object.dlpi_phdr, object.dlpi_phnum};
}

// As it was loaded, and empty for the program, to which musl gives a name and glibc does not.
inline const char* name_of(const dl_phdr_info& object) {
  const bool is_program = reinterpret_cast<uintptr_t>(object.dlpi_phdr) == getauxval(AT_PHDR);
  return is_program || object.dlpi_name == nullptr ? "" : object.dlpi_name;
}

// Calls look(object) for the program and each library, and returns the first result that counts as true. That
// happens under the loader's lock, so it must not call dlopen, dlsym or dladdr.
template <typename Look>
auto search_objects(Look look) {
  struct Search {
    Look& look;
    std::invoke_result_t<Look, const dl_phdr_info&> result{};
  } search{look};
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* state) {
        auto& [visit, result] = *static_cast<Search*>(state);
        result = visit(*object);
        return result ? 1 : 0;
      },
      &search);
  return search.result;
}

// Calls is_done(frame) for the frames of this stack from the innermost, until it returns true.
template <typename Visitor>
void search_frames(Visitor is_done) {
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* visitor) {
        return (*static_cast<Visitor*>(visitor))(frame) ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &is_done);
}

}  // namespace extrae::platform
