// All that is kept of a file.
#pragma once

#include "offline/read/chrome/argument_file.h"
#include "offline/read/chrome/item.h"
#include "offline/read/chrome/threads.h"

namespace extrae::readers::chrome {

struct Contents {
  std::string path;
  uint64_t file_size = 0;
  Definitions definitions;
  Threads threads;
  ArgumentFile arguments;
  Items items{kSorterBytes};
  int64_t first_time = INT64_MAX;
  int64_t last_time = INT64_MIN;
  std::optional<int64_t> clock_base;
  // Some writers put out a slice as it ends. That tells which of two with the same times is the outer.
  bool has_children_first = false;
};

// Reads the whole file. The edges are still to be paired.
void collect(Source& source, Contents& contents, Edges& edges, io::Findings& findings);

// Adds slices and arrows to the items.
void pair_edges(const Edges& edges, Contents& contents, io::Findings& findings);

[[noreturn]] void refuse_open_slices(const Contents& contents);

}  // namespace extrae::readers::chrome
