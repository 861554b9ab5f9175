// Takes the records that a table of totals is saved as.
#pragma once

#include <cstddef>
#include <span>

#include "shared/format/record.h"

namespace extrae::fold {

class RecordSink {
 public:
  virtual void add(format::Tag tag, std::span<const std::byte> payload) = 0;

 protected:
  ~RecordSink() = default;
};

}  // namespace extrae::fold
