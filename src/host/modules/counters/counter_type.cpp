#include "host/modules/counters/counter_type.h"

#include <papi.h>

#include <cstring>

#include "shared/format/catalogue.h"

namespace extrae::modules::counters {
namespace {

uint32_t little_endian(std::string_view bytes) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data(), bytes.size());
  return word;
}

// Austin Appleby's MurmurHash2, with seed 0.
uint32_t murmur_hash2(std::string_view text) {
  constexpr uint32_t kFactor = 0x5bd1e995;
  auto hash = static_cast<uint32_t>(text.size());
  for (; text.size() >= 4; text.remove_prefix(4)) {
    const uint32_t word = little_endian({text.data(), 4}) * kFactor;
    hash = hash * kFactor ^ (word ^ word >> 24) * kFactor;
  }
  if (!text.empty()) hash = (hash ^ little_endian(text)) * kFactor;
  hash = (hash ^ hash >> 13) * kFactor;
  return hash ^ hash >> 15;
}

}  // namespace

uint32_t type_of_counter(int papi_code, std::string_view name) {
  if (IS_PRESET(papi_code)) return format::kFirstPresetCounterType + (papi_code & 0xffff);
  return format::kFirstNativeCounterType + murmur_hash2(name) % 1'000'000;
}

}  // namespace extrae::modules::counters
