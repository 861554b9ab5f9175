// DWARF, read by the system's libdw. Its licence keeps it out of our binaries, so it is loaded when first
// needed. Nothing here throws, so the host can use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace extrae::symbols {

// The texts last as long as the DebugInfo. Null is for what is not known.
struct SourcePlace {
  // Only where the symbol would mislead: for inlined code, and in Fortran. It may be mangled.
  const char* function = nullptr;
  const char* directory = nullptr;  // what `file` is relative to, if it is
  const char* file = nullptr;
  int line = 0;
  int closure_line = 0;  // where an inlined lambda is written, if its only name is "operator()"
};

// A stretch of a function's code. Units and functions are given by their offsets, which are never 0.
struct CodeRange {
  uint64_t begin;
  uint64_t end;
  uint64_t function;
};

class DebugInfo {
 public:
  static bool is_available();

  explicit DebugInfo(const char* path);
  ~DebugInfo();
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;

  // The declaration of the function that begins at the address, whatever was inlined there.
  SourcePlace find_entry(uint64_t address) const;

  // The unit of compilation that has the code, or 0.
  uint64_t unit_at(uint64_t address) const;
  // It reads the whole unit, since a function may be nested in any other.
  void for_each_range(uint64_t unit, void (*visit)(const CodeRange& range, void* context),
                      void* context) const;
  // Stores the function, which may be 0, and then those inlined in it at the address, each with the line that
  // it has reached. Returns how many there are.
  size_t find_frames(uint64_t unit, uint64_t function, uint64_t address, std::span<SourcePlace> frames) const;

 private:
  int file_ = -1;
  void* session_ = nullptr;
};

}  // namespace extrae::symbols
