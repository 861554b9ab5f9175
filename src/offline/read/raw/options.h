#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "offline/classic/types.h"
#include "offline/model/input.h"

namespace extrae::raw {

using model::Rows;

class AddressNames;

struct Options {
  // Align hosts by the offsets that MPI measured, or at the barrier of Extrae_init when all have one, instead
  // of by their wall clocks.
  bool use_barriers = true;
  // For each sort of states, messages or the records of tracks. Beyond it they use a temporary file.
  size_t sort_memory = size_t{4} * 1024 * 1024;
  // Otherwise raw files that have only totals are refused at once.
  bool takes_profiles = false;
  bool translates_addresses = true;
  // Without names, Paraver's rows are all "THREAD 1.2.1" and so on.
  bool names_rows = true;
  // A first thread that records nothing, as a JVM's launcher, leaves row 1 to the next one that does.
  bool skips_launchers = false;
  // A copy of the traced program, which is preferred to the file that ran. May be empty.
  std::string program{};
  // Where the names of addresses come from. If it is null, the merge asks the binaries by itself.
  std::shared_ptr<AddressNames> names{};
  classic::Overrides overrides{};
};

// Ids that nobody used keep their empty rows up to this many, so that task or thread i is row i + 1. More
// than that means that the ids are sparse, such as process ids, and the rows are closed up.
inline constexpr uint64_t kMostEmptyRows = 256;

}  // namespace extrae::raw
