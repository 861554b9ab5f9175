// The libraries of communication whose calls a trace shows. A call is a value of one of its event types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "shared/format/catalogue.h"

namespace extrae::model {

// The calls that start and end a library, as values of its `life_type`.
inline constexpr int64_t kInitCall = 31;
inline constexpr int64_t kFinalizeCall = 32;

enum class Paradigm : uint8_t { kMpi, kShmem, kUpc };

struct ParadigmInfo {
  const char* name;
  uint32_t first_type;
  uint32_t last_type;
  uint32_t collective_type;
  uint32_t one_sided_type;
  uint32_t life_type = 0;  // 0 if the program neither starts nor ends it
  const char* life_name = "";
};

inline constexpr auto kParadigms = std::to_array<ParadigmInfo>({
    {"MPI", format::kMpiPointToPointType, format::kMpiIoType, format::kMpiCollectiveType,
     format::kMpiOneSidedType, format::kMpiOtherType, "MPI_Init to MPI_Finalize"},
    {"OpenSHMEM", format::kShmemCallType, format::kShmemCallType, format::kShmemCallType,
     format::kShmemCallType, format::kShmemCallType, "shmem_init to shmem_finalize"},
    {"UPC", format::kUpcCallType, format::kUpcCallType, format::kUpcCallType, format::kUpcCallType},
});

constexpr const ParadigmInfo& info(Paradigm paradigm) { return kParadigms[static_cast<size_t>(paradigm)]; }

constexpr std::optional<Paradigm> paradigm_of(uint32_t type) {
  for (size_t index = 0; index < kParadigms.size(); ++index) {
    if (type >= kParadigms[index].first_type && type <= kParadigms[index].last_type)
      return static_cast<Paradigm>(index);
  }
  return std::nullopt;
}

constexpr bool is_call_type(uint32_t type) { return paradigm_of(type).has_value(); }
constexpr bool is_mpi_call_type(uint32_t type) {
  return type >= format::kMpiPointToPointType && type <= format::kMpiIoType;
}

constexpr bool is_life_type(uint32_t type) {
  const std::optional<Paradigm> paradigm = paradigm_of(type);
  return paradigm && info(*paradigm).life_type == type;
}

}  // namespace extrae::model
