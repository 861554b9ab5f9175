// Compares what the command makes of a round's raw files with the round's ledger.
#pragma once

#include <string>

#include "system/campaign/round.h"

namespace test {

// Under none of them may an event be doubled, changed, out of order or made up.
enum class Promise {
  kExact,         // every step is there
  kKilled,        // every call that returned is there, and perhaps the one that did not
  kCutOff,        // every step from before the end of the run is there, and later ones without a gap
  kNewest,        // as kKilled, from the beginning of the stretch that a bounded recording has kept
  kKeptOrCounted  // the merger's count of lost records is exactly what is missing
};

// Merges, unless the program has written merged.prv.
void judge_trace(Round& round, Promise promise);
// By the counts, least and greatest values and sums of `extrae report`: for profiles, and for large traces.
void judge_totals(Round& round, Promise promise);

}  // namespace test
