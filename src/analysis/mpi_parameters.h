// The event types that describe the MPI call before them, and their names as arguments of its slice.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/mpi.h"

namespace extrae::analysis {

struct MpiParameter {
  uint32_t type;
  std::string_view name;
};

inline constexpr auto kMpiParameters = std::to_array<MpiParameter>({
    {50100001, "bytes_sent"},
    {50100002, "bytes_received"},
    {50100003, "is_root"},
    {model::kMpiCommunicatorType, "communicator"},
    {50001000, "bytes"},
    {50001001, "target"},
    {50001002, "origin_address"},
    {50001003, "target_displacement"},
    {50000110, "file_bytes"},
});

inline std::optional<uint32_t> mpi_parameter_of(uint32_t type) {
  const auto* found = std::ranges::find(kMpiParameters, type, &MpiParameter::type);
  if (found == kMpiParameters.end()) return std::nullopt;
  return static_cast<uint32_t>(found - kMpiParameters.begin());
}

}  // namespace extrae::analysis
