// Event types whose values are code addresses. In the trace each address becomes a small number with a label,
// one numbering for functions and one for lines, so that the same function has the same value in all tasks.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "offline/read/raw/definitions/code_map.h"
#include "offline/read/raw/definitions/labels.h"
#include "offline/read/raw/definitions/type_set.h"
#include "offline/read/raw/options.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw {

class CodeLocations {
 public:
  CodeLocations();

  void configure(const Options& options);
  void add_types(uint32_t function_type, uint32_t line_type);
  // An address has its meaning in one raw file, which is given by Source::number.
  void add_function(uint32_t raw_file, uint64_t address, std::string_view function, std::string_view file,
                    uint32_t line);
  void add_module(uint32_t raw_file, const Record& record) { code_.add_module(raw_file, record); }

  bool holds_addresses(uint32_t type) const { return types_.contains(type); }
  // For an event of such a type: itself, or a function and its line. An address that has no name is labelled
  // with its module and digits. Valid until the next call.
  std::span<const classic::Event> events_for(uint32_t raw_file, const Record& event);
  // The same for a `call_stack` record.
  std::span<const classic::Event> events_of_stack(uint32_t raw_file, const Record& record);

  // The name of the function at an event's address. Empty if it has none.
  std::string function_at(uint32_t raw_file, const Record& event);

  void add_labels(Labels& labels) const;
  void report(io::Findings& findings) const { code_.report(findings); }

 private:
  // The types of a family list the same labels, as Paraver's views over several levels expect. Beyond this
  // level a type lists only its own, or a deep stack would repeat them all a hundred times.
  static constexpr uint32_t kDeepestSharingLevel = 5;
  enum Family : uint8_t { kFunctions, kConstructs, kCallers, kSamples };
  struct TypeUse {
    bool is_line = false;
    bool is_listed = false;
    std::string default_name{};
    Family family = kFunctions;
    uint32_t level = 0;
  };
  struct Name {
    int64_t value;
    std::string label;
    model::SourceLine source{};
    bool is_system = false;  // of a caller's line
    std::array<bool, 4> is_in_family{};
    std::bitset<format::kDeepestLevel + 1> levels{};  // at which a stack has it
  };
  // Both are null for an address that stays a number.
  struct Frame {
    Name* function;
    Name* line;
  };
  using Numbering = std::map<std::string, Name>;

  void add_type(uint32_t type, TypeUse use);
  static Name& number(Numbering& numbering, const std::string& key, const std::string& label, Family family);
  Frame name_frame(const symbols::Location& location, CodeMap::Place place, symbols::AddressKind kind,
                   Family family);
  std::span<const Frame> frames_at(uint32_t raw_file, uint64_t address, uint64_t ticks,
                                   symbols::AddressKind kind, Family family);
  int64_t value_of_lock(uint32_t raw_file, const Record& event);
  void add_level(uint32_t type, bool is_line, Family family, uint32_t level, Name* name, uint64_t address);
  void drop_tracers_callers(uint32_t raw_file, const Record& record, bool closes_gaps);
  void add_stack_labels(Labels& labels) const;

  bool translates_ = true;
  CodeMap code_;
  TypeSet types_;
  std::map<uint32_t, TypeUse> uses_;
  bool has_whole_stacks_ = false;
  std::map<std::pair<uint32_t, uint64_t>, Frame> registered_;  // by raw file and address
  std::map<std::tuple<uint64_t, uint32_t, symbols::AddressKind, Family>, std::vector<Frame>>
      located_;  // by place
  Numbering functions_;
  Numbering lines_;
  std::map<std::pair<uint64_t, uint32_t>, int64_t> locks_;  // global ones, by place
  std::vector<std::string> lock_names_;                     // by value, from 1
  std::vector<uint64_t> addresses_;                         // of the current record
  std::vector<classic::Event> stack_;
};

}  // namespace extrae::raw
