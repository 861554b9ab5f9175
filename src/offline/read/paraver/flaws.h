// What was wrong with a trace's lines. Each kind of flaw is told once, with its first line and a count.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "offline/io/findings.h"
#include "offline/io/line_reader.h"

namespace extrae::readers::paraver {

enum class Flaw : uint8_t {
  kMalformed,
  kCutShort,
  kSecondHeader,
  kUnknownThread,
  kBadTime,
  kBackwardState,
  kUnknownKind,
  kNoEnding,
  kUnknownCpu,
  kUnknownNode,
  kBadLabel,
  kTaskWithoutThreads,
  kNegativeSize,
  kOutOfOrder,
  kPastTheEnd,
};

class Flaws {
 public:
  // For the line that `lines` gave last.
  void add(Flaw flaw, const io::LineReader& lines);
  void report(io::Findings& findings) const;

 private:
  struct Tally {
    std::string first_place;
    uint64_t count = 0;
  };

  std::map<Flaw, Tally> tallies_;
};

}  // namespace extrae::readers::paraver
