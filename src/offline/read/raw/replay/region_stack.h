// The regions that are open on one thread, virtual thread or track. Every leave goes through here, so that
// all formats show the same repairs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"

namespace extrae::raw {

struct RegionRepairs {
  uint64_t stray_leaves = 0;
  uint64_t closed_by_outer = 0;
  uint64_t closed_at_the_end = 0;
  uint64_t closed_at_gaps = 0;
  std::set<std::pair<uint32_t, int64_t>> overlapping{};  // the types and values of regions
};

inline void report_repairs(const RegionRepairs& repairs, io::Findings& findings) {
  findings.warn_of("left out ", repairs.stray_leaves, "leave", " with no matching enter");
  findings.warn_of("closed ", repairs.closed_by_outer, "region",
                   " with no leave where an enclosing one was left");
  findings.note_of("closed ", repairs.closed_at_gaps, "region",
                   " where records are missing, since the leave may be among those");
  findings.note_of("closed ", repairs.closed_at_the_end, "region",
                   " still open at the end of a thread or process");
}

struct OpenRegion {
  uint32_t region = 0;
  uint32_t type = 0;
  model::Location location{};  // unless on a track
  int64_t begin = 0;           // in ns, or in the survey in ticks
  uint32_t call = 0;           // see format::call_id; 0 once that call has ended, and another in its place
};

class RegionStack {
 public:
  // Its address is never taken: a wide load of what was just stored in parts stalls the processor.
  [[gnu::always_inline]] void enter(OpenRegion region) {
    const uint32_t number = region.region;
    if (open_.size() >= kSearchedDepth) ++deep_counts_[number];
    open_.emplace_back() = region;
  }

  // Calls cut(OpenRegion) for those inside the region, whose ends were not recorded, and then close() for
  // its innermost call. If `call` is not 0 and is another, that gets cut() instead: slices must nest, so the
  // number of open calls can be kept true, but not their durations. Returns whether the leave shows an
  // overlap.
  template <typename Close, typename Cut>
  bool leave(uint32_t region, uint32_t call, RegionRepairs& repairs, Close close, Cut cut) {
    if (!contains(region)) {
      ++repairs.stray_leaves;
      return closed_by_outer_.contains(region);
    }
    for (; open_.back().region != region; ++repairs.closed_by_outer) {
      closed_by_outer_.insert(open_.back().region);
      cut(pop());
    }
    const bool is_own = call == 0 || call == open_.back().call;
    is_own ? close(pop()) : cut(pop());
    if (!is_own) note_ended(region, call);
    return !is_own;
  }
  template <typename Close>
  void leave(uint32_t region, RegionRepairs& repairs, Close close) {
    leave(region, 0, repairs, close, close);
  }

  template <typename Close>
  void close_all(RegionRepairs& repairs, Close close) {
    repairs.closed_at_the_end += open_.size();
    while (!open_.empty()) close(pop());
  }

  template <typename Close>
  void close_at_gap(RegionRepairs& repairs, Close close) {
    repairs.closed_at_gaps += open_.size();
    while (!open_.empty()) close(pop());
  }

  struct Found {
    const OpenRegion* call = nullptr;
    uint32_t calls_inside = 0;  // of its type
  };

  // What takes the attributes for the innermost region of a type, and for one call.
  Found find_innermost(uint32_t type) const {
    const auto found = std::ranges::find(open_.rbegin(), open_.rend(), type, &OpenRegion::type);
    return {found != open_.rend() && found->call != 0 ? &*found : nullptr};
  }
  Found find_call(uint32_t region, uint32_t call) const {
    const auto found = std::ranges::find_if(open_.rbegin(), open_.rend(), [&](const OpenRegion& open) {
      return open.region == region && open.call == call;
    });
    if (found == open_.rend() || call == 0) return {};
    return {&*found,
            static_cast<uint32_t>(std::ranges::count(open_.rbegin(), found, found->type, &OpenRegion::type))};
  }

  bool empty() const { return open_.empty(); }
  // From the outermost.
  std::span<const OpenRegion> open() const { return open_; }

 private:
  // Deeper ones are counted by number, or many enters without leaves would make each stray leave slow.
  static constexpr size_t kSearchedDepth = 64;

  bool contains(uint32_t region) const {
    if (!open_.empty() && open_.back().region == region) return true;
    const auto searched = open().first(std::min(open_.size(), kSearchedDepth));
    return deep_counts_.contains(region) ||
           std::ranges::find(searched, region, &OpenRegion::region) != searched.end();
  }

  // So that it does not get the attributes of the call whose place it has taken. The search is short, or many
  // calls that end in the order of their beginnings would each be slow; the outermost is then the usual one.
  [[gnu::noinline]] void note_ended(uint32_t region, uint32_t call) {
    const size_t count = std::min(open_.size(), kSearchedDepth);
    for (const std::span<OpenRegion> part : {std::span(open_).last(count), std::span(open_).first(count)}) {
      for (OpenRegion& open : part) {
        if (open.region == region && open.call == call) open.call = 0;
      }
    }
  }

  OpenRegion pop() {
    const OpenRegion top = open_.back();
    open_.pop_back();
    if (open_.size() >= kSearchedDepth && --deep_counts_[top.region] == 0) deep_counts_.erase(top.region);
    return top;
  }

  std::vector<OpenRegion> open_;
  std::unordered_map<uint32_t, uint64_t> deep_counts_;
  std::unordered_set<uint32_t> closed_by_outer_;
};

}  // namespace extrae::raw
