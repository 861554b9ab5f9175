// Hands what a call's attributes say down to everything that belongs to it: the slices inside it and, for a
// span, its parts and the work for it on all threads. An attribute may come as late as its call's end, so
// this takes a replay of its own. A value is any number but 0.
#pragma once

#include <functional>

#include "offline/analyse/attributes/span_map.h"
#include "offline/io/spill_sorter.h"
#include "offline/model/trace.h"

namespace extrae::attributes {

class Inheritance {
  struct Entry {
    uint64_t slice = 0;
    uint64_t value = 0;
    int64_t span = 0;
    int64_t for_span = 0;

    bool operator<(const Entry& other) const { return slice < other.slice; }
  };

  // Slices of one time come in any order, so a span must be known before its own does.
  struct SpanEntry {
    Entry entry;
    uint64_t begin = 0;
    uint32_t thread = 0;

    bool operator<(const SpanEntry& other) const { return entry < other.entry; }
  };

 public:
  using Combine = uint64_t (*)(uint64_t own, uint64_t inherited);
  // It gives 0 for none. It also sees the instants, whose values it has to find again later.
  using Evaluate = std::function<uint64_t(model::Region region, model::Attributes all, bool is_instant)>;

  Inheritance(model::Trace& trace, const Evaluate& evaluate, Combine combine);

  // Follows one replay, and must see every slice of it.
  class Reader {
   public:
    explicit Reader(const Inheritance& inheritance);

    void begin(const model::Slice& slice);
    void end(const model::Slice& slice, const model::End& end);

    uint64_t of(const model::Slice& slice) { return open_[slice].value; }
    // That of the thread's innermost slice.
    uint64_t on_thread(uint32_t thread) const { return on_threads_[thread]; }

   private:
    struct Open {
      uint64_t value = 0;
      uint64_t outside_work = 0;  // what it has from the slices around all work for spans
      int64_t works_for = 0;
      int64_t span = 0;
    };

    struct Span {
      uint64_t value = 0;
      int64_t parent = 0;
      uint64_t begin = 0;
    };

    void begin_spans(uint64_t time);

    Combine combine_;
    io::SpillSorter<Entry>::Reader entries_;
    io::SpillSorter<SpanEntry>::Reader span_entries_;
    std::vector<SpanEntry> beginning_;
    model::PerSlice<Open> open_;
    SpanMap<Span> spans_;
    std::vector<uint64_t> on_threads_;
  };

 private:
  class Finder;

  const model::Topology& topology_;
  Combine combine_;
  io::SpillSorter<Entry> entries_{size_t{8} << 20};
  io::SpillSorter<SpanEntry> span_entries_{size_t{4} << 20};
};

}  // namespace extrae::attributes
