// A program or library that a traced process had loaded, as found on this machine now.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "shared/symbols/debug_info.h"
#include "shared/symbols/elf_file.h"

namespace extrae::symbols {

enum class AddressKind : uint8_t {
  kInstruction,
  kReturn,  // stands for the call before it
  kEntryOrReturn,
};

// Whatever is not known is empty.
struct Location {
  std::string function;
  std::string file;
  uint32_t line = 0;
  bool is_system = false;  // see system_code.h
  bool is_entry = false;
};

class Binary {
 public:
  // `copy` is used instead of `path` if it is the same build. It may be empty, and so may the build id.
  Binary(const std::string& path, const std::string& build_id, const std::string& copy);

  // Addresses are the file's. It gives the functions inlined there, innermost first, and last the one that
  // holds them.
  std::vector<Location> locate(uint64_t address, AddressKind kind);
  // As ElfFile's.
  uint64_t function_start(uint64_t address) const;

  // The global that holds the address, as in "table" or "shards+128". Empty if none is known.
  std::string variable_at(uint64_t address);

  // Why a function could not be named, such as "is stripped". Empty if all were.
  const std::string& problem() const { return problem_; }
  bool lacks_libdw() const { return lacks_libdw_; }

 private:
  const ElfFile* open(const std::string& path, const std::string& build_id);
  std::vector<SourcePlace> places_at(uint64_t address);

  std::vector<std::unique_ptr<ElfFile>> files_;
  std::vector<Symbol> symbols_;
  std::vector<Symbol> variables_;  // read at first use
  std::unique_ptr<DebugInfo> debug_info_;
  std::map<uint64_t, std::vector<CodeRange>> ranges_;  // by unit, in order of address
  bool is_system_library_;
  std::string problem_;
  bool lacks_libdw_ = false;
};

}  // namespace extrae::symbols
