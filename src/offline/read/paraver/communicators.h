// Collects the c: and i: lines of a .prv.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "offline/classic/trace.h"
#include "offline/io/line_reader.h"
#include "offline/read/paraver/record_parser.h"

namespace extrae::readers::paraver {

class Communicators {
 public:
  Communicators(const Numbering& numbering, const io::LineReader& lines, model::Topology& topology)
      : numbering_(numbering), lines_(lines), topology_(topology) {}

  // Returns why the line is left out, if it is.
  std::optional<Flaw> add(const Record& record);

 private:
  bool add_communicator(std::span<const uint64_t> fields);
  bool add_intercommunicator(std::span<const uint64_t> fields);

  const Numbering& numbering_;
  const io::LineReader& lines_;
  model::Topology& topology_;
  uint64_t members_ = 0;
};

}  // namespace extrae::readers::paraver
