// What the events refer to. Each definition gets its number when it is first asked for; see first_uses.h.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "offline/model/trace.h"
#include "offline/write/otf2/texts.h"

namespace extrae::writers::otf2 {

inline constexpr uint32_t kEmptyString = 0;

using Kind = model::Definition::Kind;

// A region, or the string of a parameter or an attribute.
struct Label {
  uint32_t definition = 0;
  bool is_shared = false;  // by many values of its type, so the event must say which it is
};

// One of the model's definitions.
struct Type {
  const model::Definition* known = nullptr;
  bool is_parameter = false;  // a category that has instants, or whose slices do not fit among the regions
  uint64_t slice_count = 0;
  std::optional<uint32_t> definition{};  // its metric, parameter or attribute
  std::unordered_map<int64_t, uint32_t> labels{};
  std::optional<uint32_t> shared_label{};
  std::unordered_map<int64_t, uint64_t> first_uses{};  // their times, by value

  // The same in every member of a team.
  uint64_t id() const { return uint64_t{known->id} << 8 | static_cast<uint8_t>(known->kind); }
  const model::Category& category() const { return *static_cast<const model::Category*>(known); }
};

struct Region {
  const Type* type;
  std::string label;
  model::Region region;  // its id is 0 if it is shared
};

class References {
 public:
  // Readers hold every definition in memory, and so do we. A type may count iterations.
  static constexpr size_t kMostUnlabelledValues = 10'000;

  explicit References(model::Trace& trace) : trace_(trace) {}

  // The reference stays valid.
  Type& type(const model::Definition& definition) {
    Type*& recent = recent_types_[definition.id % recent_types_.size()];
    if (recent == nullptr || recent->known != &definition) recent = &find_or_add(definition);
    return *recent;
  }
  Type& type(uint64_t id);
  const std::unordered_map<uint64_t, Type>& types() const { return types_; }

  // Call once every type has been seen.
  void name_types();
  // Distinct among the metrics and categories.
  std::string name_of(const Type& type) const;
  // Viewers show a region by its name alone, and add up those that have the same one. So each has its label,
  // with as much more as it takes to tell it from the others.
  std::vector<std::string> region_names() const;

  // The number of its metric, parameter or attribute.
  uint32_t number_of(Type& type);
  Label label_of(Type& type, int64_t value);
  // False if there is no room for another value without a label.
  bool define_label(Type& type, int64_t value);
  uint32_t shared_label_of(Type& type);
  uint32_t string_of_state(uint32_t state);
  // They must be pooled before any other string is asked for.
  Texts& texts() { return texts_; }
  const Texts& texts() const { return texts_; }

  // These are in order of number. The strings follow the texts, the parameters kStateParameter, and the keys
  // kUnmeasuredAttribute.
  const std::vector<std::string>& strings() const { return strings_; }
  const std::vector<Region>& regions() const { return regions_; }
  const std::vector<const Type*>& metrics() const { return metrics_; }
  const std::vector<const Type*>& parameters() const { return parameters_; }
  const std::vector<const Type*>& keys() const { return keys_; }
  size_t size() const {
    return strings_.size() + regions_.size() + metrics_.size() + parameters_.size() + keys_.size();
  }

  static constexpr const char* kStateParameterName = "Thread state";

 private:
  Type& find_or_add(const model::Definition& definition);
  uint32_t add_label(const Type& type, std::string text, int64_t value = 0);
  uint32_t add_string(std::string text);

  model::Trace& trace_;
  std::unordered_map<uint64_t, Type> types_;
  std::array<Type*, 64> recent_types_{};  // nearly every event would search the map twice
  std::unordered_map<std::string, uint32_t> uses_of_type_name_;
  std::map<uint32_t, uint32_t> state_strings_;
  Texts texts_;
  size_t unlabelled_values_ = 0;
  std::vector<std::string> strings_;
  std::vector<Region> regions_;
  std::vector<const Type*> metrics_;
  std::vector<const Type*> parameters_;
  std::vector<const Type*> keys_;
};

}  // namespace extrae::writers::otf2
