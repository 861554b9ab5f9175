// Which file's code the process of each raw file had at an address, at any time, and what that file says
// about it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/definitions/address_names.h"
#include "offline/read/raw/files/cursor.h"

namespace extrae::raw {

class CodeMap {
 public:
  static constexpr uint32_t kNoFile = UINT32_MAX;

  // The same in every task that runs this code.
  struct Place {
    uint32_t file;
    uint64_t address;  // in the file, or without one in the process
  };

  void take_names_from(std::shared_ptr<AddressNames> names) { names_ = std::move(names); }
  void add_module(uint32_t raw_file, const Record& record);

  Place place_of(uint32_t raw_file, uint64_t address, uint64_t ticks) const;
  // Whether it lies in the runtime, one of its modules or the JNI shim.
  bool is_in_tracer(Place place) const { return place.file != kNoFile && files_[place.file].is_tracers; }
  // As Binary's.
  std::vector<symbols::Location> locate(Place place, symbols::AddressKind kind);
  // As Binary's, or else as spell() gives it.
  std::string variable_at(Place place);
  // Such as "libm.so.6+0x1f20".
  std::string spell(Place place) const;
  // For a place that was located and has no name: one text for all of its function, as far as that is known.
  std::string spell_function(Place place, symbols::AddressKind kind) const;

  void report(io::Findings& findings) const;

 private:
  struct Module {
    uint64_t ticks;
    uint64_t begin;
    uint64_t end;
    uint64_t bias;
    uint32_t file;
  };
  struct File {
    std::string path;
    std::string build_id;
    bool is_tracers;
    BinaryNames* binary = nullptr;  // once it has been asked
  };

  BinaryNames& binary_of(uint32_t number);

  std::shared_ptr<AddressNames> names_ = std::make_shared<AddressNames>("");
  std::vector<std::vector<Module>> modules_;  // by raw file, in order of time
  std::vector<File> files_;
  std::map<std::pair<std::string, std::string>, uint32_t> file_numbers_;
};

}  // namespace extrae::raw
