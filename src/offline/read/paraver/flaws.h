// What was wrong with a trace's lines. Each kind of flaw is told once, with its first line and a count.
#pragma once

#include <algorithm>

#include "offline/io/line_reader.h"

namespace extrae::readers::paraver {

struct Flaw {
  io::Severity severity;
  const char* text;
};

using enum io::Severity;
inline constexpr Flaw kMalformed{kDamage, "left out a line that is not a valid record"};
inline constexpr Flaw kCutShort{kDamage, "the file ends in the middle of this line, which is left out"};
inline constexpr Flaw kSecondHeader{kDamage, "a second header is ignored; were two traces joined?"};
inline constexpr Flaw kUnknownThread{
    kDamage, "left out a record whose application, task or thread is not in the header"};
inline constexpr Flaw kBadTime{kDamage, "left out a record with a time that is negative or beyond 2^63 ns"};
inline constexpr Flaw kBackwardState{kDamage, "left out a state that ends before it begins"};
inline constexpr Flaw kUnknownKind{kWarning, "left out a record of an unknown kind"};
inline constexpr Flaw kNoEnding{
    kWarning, "the last line has no ending; it is kept, but the file may have been cut short"};
inline constexpr Flaw kUnknownCpu{kWarning, "a record's cpu is not in the header, so it is kept without one"};
inline constexpr Flaw kUnknownNode{kWarning, "a task's node is not in the header, so it is put on the first"};
inline constexpr Flaw kBadLabel{kWarning, "left out a line that does not fit its block"};
inline constexpr Flaw kTaskWithoutThreads{kNote, "a task without threads is given an empty one"};
inline constexpr Flaw kNegativeSize{kNote, "a negative message size is read as an unsigned 32-bit number"};
inline constexpr Flaw kOutOfOrder{kNote, "a record is out of order, and is moved to its time"};
inline constexpr Flaw kPastTheEnd{kNote,
                                  "a record reaches past the end in the header, so the trace is made longer"};

class Flaws {
 public:
  // One of those above, for the line that `lines` gave last.
  void add(const Flaw& flaw, const io::LineReader& lines) {
    auto tally = std::ranges::find(tallies_, &flaw, &Tally::flaw);
    if (tally == tallies_.end()) tally = tallies_.insert(tally, {&flaw, lines.place()});
    ++tally->count;
  }

  void report(io::Findings& findings) const {
    for (const auto& [flaw, place, count] : tallies_) {
      std::string text = place + ": " + flaw->text;
      if (count > 1) text += " (" + std::to_string(count) + " in all)";
      findings.add({flaw->severity, text});
    }
  }

 private:
  struct Tally {
    const Flaw* flaw;
    std::string first_place;
    uint64_t count = 0;
  };
  std::vector<Tally> tallies_;
};

}  // namespace extrae::readers::paraver
