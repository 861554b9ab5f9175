#include "offline/read/paraver/flaws.h"

#include <fmt/format.h>

namespace extrae::readers::paraver {
namespace {

io::Finding finding_of(Flaw flaw) {
  using enum io::Severity;
  switch (flaw) {
    case Flaw::kMalformed: break;
    case Flaw::kCutShort: return {kDamage, "the file ends in the middle of this line, which is left out"};
    case Flaw::kSecondHeader: return {kDamage, "a second header is ignored; were two traces joined?"};
    case Flaw::kUnknownThread:
      return {kDamage, "left out a record whose application, task or thread is not in the header"};
    case Flaw::kBadTime: return {kDamage, "left out a record with a time that is negative or beyond 2^63 ns"};
    case Flaw::kBackwardState: return {kDamage, "left out a state that ends before it begins"};
    case Flaw::kUnknownKind: return {kWarning, "left out a record of an unknown kind"};
    case Flaw::kNoEnding:
      return {kWarning, "the last line has no ending; it is kept, but the file may have been cut short"};
    case Flaw::kUnknownCpu:
      return {kWarning, "a record's cpu is not in the header, so it is kept without one"};
    case Flaw::kUnknownNode:
      return {kWarning, "a task's node is not in the header, so it is put on the first"};
    case Flaw::kBadLabel: return {kWarning, "left out a line that does not fit its block"};
    case Flaw::kTaskWithoutThreads: return {kNote, "a task without threads is given an empty one"};
    case Flaw::kNegativeSize: return {kNote, "a negative message size is read as an unsigned 32-bit number"};
    case Flaw::kOutOfOrder: return {kNote, "a record is out of order, and is moved to its time"};
    case Flaw::kPastTheEnd:
      return {kNote, "a record reaches past the end in the header, so the trace is made longer"};
  }
  return {kDamage, "left out a line that is not a valid record"};
}

}  // namespace

void Flaws::add(Flaw flaw, const io::LineReader& lines) {
  Tally& tally = tallies_[flaw];
  if (tally.count++ == 0) tally.first_place = lines.place();
}

void Flaws::report(io::Findings& findings) const {
  for (const auto& [flaw, tally] : tallies_) {
    io::Finding finding = finding_of(flaw);
    finding.text = tally.first_place + ": " + finding.text;
    if (tally.count > 1) finding.text += fmt::format(" ({} in all)", tally.count);
    findings.add(finding);
  }
}

}  // namespace extrae::readers::paraver
