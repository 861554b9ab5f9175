// What the events refer to. Each definition gets its number when it is first asked for; see first_uses.h.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::writers::otf2 {

inline constexpr uint32_t kEmptyString = 0;
inline constexpr uint32_t kStateParameter = 0;

// A region, or the string of a parameter.
struct Label {
  uint32_t definition = 0;
  bool is_shared = false;  // by many values of its type, so the event must say which it is
};

struct Type {
  uint32_t id = 0;
  analysis::Shape shape = analysis::Shape::kCounter;
  const model::EventType* known = nullptr;
  bool is_parameter = false;  // it has instants, or its slices do not fit among the regions
  uint64_t slice_count = 0;
  std::optional<uint32_t> definition{};  // its metric or parameter
  std::unordered_map<int64_t, uint32_t> labels{};
  std::optional<uint32_t> shared_label{};
};

inline bool is_built_in(const Type& type) { return type.known != nullptr && type.known->is_built_in; }
inline bool is_real(const Type& type) { return type.known != nullptr && type.known->is_real; }
inline bool has_label(const Type& type, int64_t value) {
  return type.known != nullptr && type.known->values.contains(value);
}
inline bool is_mpi_call(std::string_view label) { return label.starts_with("MPI_"); }

struct Region {
  const Type* type;
  std::string label;
  const model::SourceLine* source;  // null if it is not known
  int64_t value;
};

class Vocabulary {
 public:
  // A type may count iterations. Readers hold every definition in memory, and so do we.
  static constexpr size_t kMostUnlabelledValues = 10'000;

  Vocabulary(const model::Header& header, const analysis::Presentation& presentation)
      : header_(header), presentation_(presentation) {}

  // The reference stays valid.
  Type& type(uint32_t id) {
    const auto found = types_.find(id);
    return found != types_.end() ? found->second : add_type(id);
  }
  const std::unordered_map<uint32_t, Type>& types() const { return types_; }
  // Call once every type has been seen.
  void name_types();
  // Distinct among the types.
  std::string name_of(const Type& type) const;

  uint32_t metric_of(Type& type);
  uint32_t parameter_of(Type& type);
  Label label_of(Type& type, int64_t value);
  // False if there is no room for another value without a label.
  bool define_label(Type& type, int64_t value);
  uint32_t shared_label_of(Type& type);
  uint32_t string_of_state(uint32_t state);

  // These are in order of number. The parameters follow kStateParameter.
  const std::vector<std::string>& strings() const { return strings_; }
  const std::vector<Region>& regions() const { return regions_; }
  const std::vector<const Type*>& metrics() const { return metrics_; }
  const std::vector<const Type*>& parameters() const { return parameters_; }

  size_t size() const { return strings_.size() + regions_.size() + metrics_.size() + parameters_.size(); }

  static constexpr const char* kStateParameterName = "Thread state";

 private:
  Type& add_type(uint32_t id);
  uint32_t add_label(const Type& type, std::string text, const model::SourceLine* source = nullptr,
                     int64_t value = 0);
  uint32_t add_string(std::string text);

  const model::Header& header_;
  const analysis::Presentation& presentation_;
  std::unordered_map<uint32_t, Type> types_;
  std::unordered_map<std::string, uint32_t> uses_of_type_name_;
  std::map<uint32_t, uint32_t> state_strings_;
  size_t unlabelled_values_ = 0;
  std::vector<std::string> strings_{""};
  std::vector<Region> regions_;
  std::vector<const Type*> metrics_;
  std::vector<const Type*> parameters_;
};

}  // namespace extrae::writers::otf2
