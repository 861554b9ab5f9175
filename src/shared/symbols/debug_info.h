// DWARF, read by the system's libdw. Its licence keeps it out of our binaries, so it is loaded when first
// needed. Nothing here throws, so the host can use it.
#pragma once

#include <cstdint>

namespace extrae::symbols {

// The texts last as long as the DebugInfo. Null is for what is not known.
struct SourcePlace {
  // Only where the symbol would mislead: for inlined code, and in Fortran. It may be mangled.
  const char* function = nullptr;
  const char* directory = nullptr;  // what `file` is relative to, if it is
  const char* file = nullptr;
  int line = 0;
};

class DebugInfo {
 public:
  static bool is_available();

  explicit DebugInfo(const char* path);
  ~DebugInfo();
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;

  // For the entry of a function it gives the declaration, whatever was inlined at that address.
  SourcePlace find(uint64_t address, bool is_entry) const;

 private:
  int file_ = -1;
  void* session_ = nullptr;
};

}  // namespace extrae::symbols
