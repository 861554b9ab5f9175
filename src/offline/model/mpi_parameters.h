// The event types that describe the MPI call before them, and their names as arguments of its slice.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "offline/model/mpi.h"

namespace extrae::analysis {

struct MpiParameter {
  uint32_t type;
  std::string_view name;
};

inline constexpr auto kMpiParameters = std::to_array<MpiParameter>({
    {format::kBytesSentType, "bytes_sent"},
    {format::kBytesReceivedType, "bytes_received"},
    {format::kIsRootType, "is_root"},
    {format::kCommunicatorType, "communicator"},
    {format::kTransferSizeType, "bytes"},
    {format::kTargetRankType, "target"},
    {format::kOriginAddressType, "origin_address"},
    {format::kTargetDisplacementType, "target_displacement"},
    {format::kMpiFileSizeType, "file_bytes"},
});

inline std::optional<uint32_t> mpi_parameter_of(uint32_t type) {
  const auto* found = std::ranges::find(kMpiParameters, type, &MpiParameter::type);
  if (found == kMpiParameters.end()) return std::nullopt;
  return static_cast<uint32_t>(found - kMpiParameters.begin());
}

}  // namespace extrae::analysis
