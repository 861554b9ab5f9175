// What the archive's regions, attributes, parameters and metrics are in the model. Each is settled at its
// first use. Our own archives give their event types in the descriptions, and get them back.
#pragma once

#include "offline/classic/imported_types.h"
#include "offline/read/otf2/definitions.h"

namespace extrae::readers::otf2 {

// An attribute's or a parameter's, as the archive has it.
struct Value {
  OTF2_Type type;
  OTF2_AttributeValue bits;
};

class Mapping {
 public:
  struct Region {
    classic::Event event;           // in ours, a value of 0 is to be taken from an attribute
    std::optional<uint32_t> state;  // otherwise that of its caller
    bool is_call;                   // of communication
    model::Role role{};
  };
  struct Metric {
    uint32_t type;
    bool is_real;
    bool is_total;  // the model gets its increases
    double scale;
    model::Pattern sized_collective = model::Pattern::kNone;  // whose block size it is
  };
  // A string parameter of ours.
  struct OwnParameter {
    uint32_t type;
    bool has_instants;
  };

  Mapping(const Definitions& definitions, model::Header& header, classic::ImportedTypes& types);

  const Region& region(uint32_t id);
  // Those of a class or an instance; none if it is not defined.
  const std::vector<Metric>& metrics(uint32_t id);
  const OwnParameter* own_parameter(uint32_t id) const { return entry_of(own_parameters_, id); }
  uint32_t state_named(uint32_t string);

  enum class Use : uint8_t { kAttribute, kParameter, kLoneParameter };
  // The key and its value, or for a lone parameter an instant or a metric. Empty if the model has no such
  // value.
  std::optional<classic::Event> event_of(Use use, uint32_t id, Value value);

  // Uses of ids that name nothing.
  uint64_t undefined = 0;

 private:
  Region add_region(uint32_t id);
  Metric add_metric(uint32_t member, const std::string& scope);
  std::string scope_of(const Definitions::Instance& instance) const;
  uint32_t type_of(Use use, uint32_t id, model::ValueType value_type);

  const Definitions& definitions_;
  model::Header& header_;
  classic::ImportedTypes& types_;
  std::unordered_map<uint32_t, Region> regions_;
  std::unordered_map<uint32_t, std::vector<Metric>> metrics_;
  std::map<std::pair<uint32_t, std::string>, Metric> members_;
  std::map<std::pair<uint32_t, uint64_t>, size_t> instance_counts_;  // by class and recorder
  std::map<std::tuple<Use, uint32_t, model::ValueType>, uint32_t> keys_;
  std::map<uint32_t, OwnParameter> own_parameters_;
  std::unordered_map<std::string, uint32_t> states_;
};

}  // namespace extrae::readers::otf2
