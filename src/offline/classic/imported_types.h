// Numbers for the regions, keys and metrics of a format that has only names. A call of MPI or OpenSHMEM gets
// the number that our own recording would give it, and with that its role.
#pragma once

#include "offline/classic/definitions.h"

namespace extrae::classic {

class ImportedTypes {
 public:
  struct Call {
    Event event;
    uint32_t state;
  };
  enum class CallKey : uint8_t { kBytesSent, kBytesReceived, kIsRoot, kGroup, kSize, kTarget };

  // Empty if no library has it. Any name with the prefix of the `declared` one is a call.
  std::optional<Call> call(std::string_view name, model::Paradigm declared);
  Event region(const std::string& name, model::Action action);
  // From the fork of a team of threads to its join.
  Event fork();
  // The type of the sampled function, which is level 0, or of a caller of it.
  uint32_t sample(uint32_t level);
  uint32_t key(CallKey key);

  // These give a free number if `number` is 0. The first facts about a number stand.
  uint32_t add(EventType type, uint32_t number = 0);
  uint32_t add_key(std::string name, model::ValueType value_type, uint32_t number = 0);
  // For a key as in keys.h, of regions if it lasts and otherwise of marks.
  uint32_t add_own_key(std::string name, model::ValueType value_type, uint32_t number, bool lasts);
  uint32_t add_hardware_counter(EventType type);
  // Equal texts get one value, but those of a key only if they came lately.
  int64_t label(uint32_t type, const std::string& text);
  // For a value that is given. Call it before label() is asked about the type.
  void name(Event event, const std::string& text);
  EventType& operator[](uint32_t type) { return types_.known[type]; }

  bool has_workflow() const;

  // Call once, after all of the above. The result lives as long as this does.
  Definitions& finish();

 private:
  uint32_t add_slices(uint32_t number, const char* name, const char* outside = "End");
  Call add_call(uint32_t type, int64_t value, uint32_t state, const std::string& name);

  Types types_;
  std::unordered_map<uint32_t, std::unordered_map<std::string, int64_t>> values_;
  std::map<int64_t, model::Action> actions_;  // of regions
  uint32_t free_numbers_ = 0;
  uint32_t hardware_counters_ = 0;
  std::optional<Definitions> definitions_;
};

bool is_sampled_function(uint32_t type);

}  // namespace extrae::classic
