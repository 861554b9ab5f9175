// How far a long job has come. This base class tells nobody.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::io {

class Progress {
 public:
  enum class Unit : uint8_t { kBytes, kEvents };

  virtual ~Progress() = default;
  virtual void begin(std::string_view /*step*/, uint64_t /*total*/, Unit /*unit*/) {}
  // It may read the clock, so call it for batches.
  virtual void advance(uint64_t /*amount*/) {}
};

inline Progress& unwatched() {
  static Progress nobody;
  return nobody;
}

}  // namespace extrae::io
