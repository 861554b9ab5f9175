// libgomp's entry points, as entry_points.txt lists them, and where a runtime has each.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace extrae::modules::gomp {

// Where a call goes in a process that runs on LLVM's runtime.
enum class Route : uint8_t {
  kLlvm,
  kRegion,   // also to LLVM's; it starts a parallel region, whose body is the first argument
  kLock,     // to LLVM's even after the process has left it, since the locks have that runtime's layout
  kOwn,      // to libgomp, since the answer does not depend on the team
  kTimer,    // likewise, and it returns a double
  kLacking,  // LLVM's runtime lacks it, or runs it differently, so the process must use libgomp
};

struct EntryPoint {
  std::string_view name;  // it ends with a NUL
  Route route;
};

#define EXTRAE_GOMP_ENTRY(name, route, words) {#name, Route::k##route},
inline constexpr auto kEntryPoints = std::to_array<EntryPoint>({
#include "entry_points.inc"
});
#undef EXTRAE_GOMP_ENTRY

// The size of the table if there is none of that name.
constexpr size_t find_entry_point(std::string_view name) {
  return std::ranges::find(kEntryPoints, name, &EntryPoint::name) - kEntryPoints.begin();
}

// An index into the table, which the compiler finds from a name.
class Entry {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a call names its entry point by a literal
  consteval Entry(const char* name) : index_(find_entry_point(name)) {
    static_cast<void>(kEntryPoints.at(index_));
  }
  constexpr size_t index() const { return index_; }

 private:
  size_t index_;
};

struct Runtime {
  std::array<void*, kEntryPoints.size()> functions{};  // null where it has none

  template <typename Result = void, typename... Arguments>
  Result call(Entry entry, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(functions[entry.index()])(arguments...);
  }
  void install(Entry entry, auto* function) { functions[entry.index()] = reinterpret_cast<void*>(function); }
};

// Both are filled once, before the first call is forwarded.
extern constinit Runtime own_libgomp;
extern constinit Runtime llvm_runtime;

}  // namespace extrae::modules::gomp
