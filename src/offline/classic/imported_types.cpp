#include "offline/classic/imported_types.h"

#include <algorithm>

#include "offline/classic/keys.h"
#include "offline/classic/reserved.h"
#include "offline/classic/workflow.h"
#include "offline/io/text_store.h"
#include "shared/format/mpi_calls.h"
#include "shared/format/named_types.h"
#include "shared/format/shmem_calls.h"
#include "shared/platform/text.h"

namespace extrae::classic {
namespace {

// In the order of their types.
enum class MpiFamily : uint8_t { kPointToPoint, kCollective, kOther, kOneSided, kFile };
constexpr std::array kMpiFamilyNames{"MPI Point-to-point", "MPI Collective Comm", "MPI Other",
                                     "MPI One-sided", "MPI I/O"};

struct KnownCall {
  std::string_view name;
  std::string_view lower_case;
  uint32_t type;
  uint16_t value;
  uint8_t state;
};

#define EXTRAE_KNOWN_MPI(name, fortran_name, forms, family, value, state, ...)                            \
  {"MPI_" #name, "mpi_" #fortran_name, format::kMpiPointToPointType + uint32_t(MpiFamily::family), value, \
   state},
#define EXTRAE_KNOWN_SHMEM(name, value, state, ...) \
  {"shmem_" #name, "_" #name, format::kShmemCallType, value, shmem::state},
constexpr auto kKnownMpiCalls = std::to_array<KnownCall>({EXTRAE_MPI_CALLS(EXTRAE_KNOWN_MPI)});
constexpr auto kKnownShmemCalls = std::to_array<KnownCall>({EXTRAE_SHMEM_OPERATIONS(EXTRAE_KNOWN_SHMEM)});

// Also as Fortran spells it, or in its form for large counts.
const KnownCall* find_mpi_call(std::string name) {
  std::ranges::transform(name, name.begin(), platform::in_lower_case);
  name.erase(name.find_last_not_of('_') + 1);
  if (name.ends_with("_c")) name.resize(name.size() - 2);
  const auto* found = std::ranges::find(kKnownMpiCalls, name, &KnownCall::lower_case);
  return found != kKnownMpiCalls.end() ? found : nullptr;
}

// The longest generic name that ends it, as "put" does shmem_int_put, shmem_put32 and shmem_putmem.
const KnownCall* find_shmem_call(std::string name) {
  static constexpr auto kOtherSpellings =
      std::to_array<std::pair<std::string_view, const char*>>({{"putmem", "put"},
                                                               {"getmem", "get"},
                                                               {"_fadd", "_atomic_fetch_add"},
                                                               {"_finc", "_atomic_fetch_inc"},
                                                               {"_cswap", "_atomic_compare_swap"},
                                                               {"_init_thread", "_init"}});
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  for (const auto& [other, generic] : kOtherSpellings) {
    if (const size_t place = name.find(other); place != std::string::npos)
      name.replace(place, other.size(), generic);
  }
  const KnownCall* best = nullptr;
  for (const KnownCall& call : kKnownShmemCalls) {
    std::string_view ending = call.lower_case;
    if (ending.starts_with("_atomic_")) ending.remove_prefix(std::string_view("_atomic").size());
    if (name.ends_with(ending) && (best == nullptr || call.name.size() > best->name.size())) best = &call;
  }
  return best;
}

}  // namespace

uint32_t ImportedTypes::add(EventType type, uint32_t number) {
  while (number == 0) {
    number = format::kFirstNamedType + free_numbers_++;
    if (types_.known.contains(number)) number = 0;
  }
  type.has_literal_labels = type.shape != Shape::kCounter;
  type.is_built_in = origin_of(number) == model::Origin::kTracer;
  if (type.shape == Shape::kNested) type.values.try_emplace(0, "End");
  types_.known.try_emplace(number, std::move(type));
  return number;
}

uint32_t ImportedTypes::add_key(std::string name, model::ValueType value_type, uint32_t number) {
  EventType type{.name = std::move(name), .values = {}, .shape = Shape::kCounter};
  type.is_real = value_type == model::ValueType::kReal;
  if (value_type == model::ValueType::kText)
    type.shape = reserved_shape(number) == Shape::kInstant ? Shape::kInstant : Shape::kNested;
  if (attribute_rule(number, {}).owner == 0) type.describes = kAnyType;
  number = add(std::move(type), number);
  // The values of a task's status have meanings.
  if (number == format::kTaskStatusType) {
    const WorkflowDefinitions workflow;
    for (const auto& [value, text] : workflow.status.labels) this->name({number, value}, text);
  }
  return number;
}

uint32_t ImportedTypes::add_own_key(std::string name, model::ValueType value_type, uint32_t number,
                                    bool lasts) {
  const uint32_t described = lasts ? format::kRegionType : format::kMarkType;
  types_.known.try_emplace(number,
                           own_key_type(number).value_or(key_type(std::move(name), value_type, described)));
  if (types_.texts == nullptr) types_.texts = std::make_shared<io::TextStore>();
  return number;
}

uint32_t ImportedTypes::add_hardware_counter(EventType type) {
  const uint32_t first =
      type.is_increase ? format::kFirstNativeCounterType : format::kFirstAbsoluteCounterType;
  // The numbers below are those of PAPI's presets and of the counters that a recording names.
  constexpr uint32_t kOffset = 900'000;
  constexpr uint32_t kMostCounters = 10'000;
  return add(std::move(type),
             hardware_counters_ < kMostCounters ? first + kOffset + hardware_counters_++ : 0);
}

uint32_t ImportedTypes::add_slices(uint32_t number, const char* name, const char* outside) {
  return add({.name = name, .values = {{0, outside}}, .shape = Shape::kNested}, number);
}

int64_t ImportedTypes::label(uint32_t type, const std::string& text) {
  if (types_[type].is_key) return types_.texts->share(type, text);
  const auto [entry, is_new] = values_[type].try_emplace(text);
  if (!is_new) return entry->second;
  std::map<int64_t, std::string>& labels = types_.known[type].values;
  const bool has_roles = paradigm_of(type) != model::Paradigm::kNone || type == format::kTaskgroupType;
  int64_t value = (has_roles ? kLastValueWithRole : 0) + std::ssize(values_[type]);
  while (!labels.try_emplace(value, text).second) ++value;
  return entry->second = value;
}

void ImportedTypes::name(Event event, const std::string& text) {
  types_.known[event.type].values[event.value] = text;
  values_[event.type].try_emplace(text, event.value);
}

// A value of 0 asks for one that has no role.
ImportedTypes::Call ImportedTypes::add_call(uint32_t type, int64_t value, uint32_t state,
                                            const std::string& name) {
  if (type == format::kShmemCallType) {
    add_slices(type, "OpenSHMEM", "Outside OpenSHMEM");
  } else {
    add_slices(type, kMpiFamilyNames.at(type - format::kMpiPointToPointType), "Outside MPI");
  }
  if (value == 0) value = label(type, name);
  types_.known[type].values.try_emplace(value, name);
  return {{type, value}, state};
}

std::optional<ImportedTypes::Call> ImportedTypes::call(std::string_view name, model::Paradigm declared) {
  // TAU writes "MPI_Send() C".
  const std::string bare(name.substr(0, name.find_first_of("( ")));
  if (bare.size() < name.size() && name[bare.size()] != '(') return std::nullopt;
  const bool is_shmem = bare.starts_with("shmem_");
  if (const KnownCall* known = is_shmem ? find_shmem_call(bare) : find_mpi_call(bare))
    return add_call(known->type, known->value, known->state, std::string(known->name));
  if (is_shmem ? declared != model::Paradigm::kShmem
               : declared != model::Paradigm::kMpi || !bare.starts_with("MPI_"))
    return std::nullopt;
  return add_call(is_shmem ? format::kShmemCallType : format::kMpiOtherType, 0, format::kOthersState, bare);
}

Event ImportedTypes::region(const std::string& name, model::Action action) {
  const int64_t value = label(add_slices(format::kRegionType, "Region"), name);
  if (action != model::Action::kNone) actions_[value] = action;
  return {format::kRegionType, value};
}

Event ImportedTypes::fork() {
  return {format::kParallelType, label(add_slices(format::kParallelType, "Parallel (OMP)"), "Fork to join")};
}

uint32_t ImportedTypes::sample(uint32_t level) {
  const uint32_t number = format::kSampleType + level;
  if (types_.known.contains(number)) return number;
  const std::string name = "Sampled function" + (level == 0 ? "" : " at level " + std::to_string(level));
  return add({.name = name, .values = {}, .shape = Shape::kInstant}, number);
}

uint32_t ImportedTypes::key(CallKey key) {
  static constexpr auto kKeys = std::to_array<std::pair<uint32_t, const char*>>({
      {format::kBytesSentType, "Send Size in MPI Global OP"},
      {format::kBytesReceivedType, "Recv Size in MPI Global OP"},
      {format::kIsRootType, "Root in MPI Global OP"},
      {format::kCommunicatorType, "Communicator in MPI Global OP"},
      {format::kTransferSizeType, "MPI One-sided size"},
      {format::kTargetRankType, "MPI One-sided target rank"},
  });
  const auto [number, name] = kKeys.at(static_cast<size_t>(key));
  return types_.known.contains(number) ? number : add_key(name, model::ValueType::kInteger, number);
}

bool ImportedTypes::has_workflow() const { return types_.known.contains(format::kWorkflowTaskType); }

Definitions& ImportedTypes::finish() {
  values_.clear();
  Definitions& definitions = definitions_.emplace(types_);
  Definitions::Use& regions = definitions.use(format::kRegionType);
  definitions.category(regions);
  for (const auto& [value, action] : actions_) regions.category->roles[value].action = action;
  return definitions;
}

bool is_sampled_function(uint32_t type) { return type == format::kSampleType; }

}  // namespace extrae::classic
