// Keeps the slowest calls of each region, with what took most of them. Any open call may turn out to be one,
// so each adds up its callees. span_collector.cpp has the part that follows spans.
#pragma once

#include <algorithm>
#include <map>

#include "offline/analyse/attributes/attribute_text.h"
#include "offline/analyse/attributes/span_map.h"
#include "offline/analyse/totals/call_cpu.h"
#include "offline/analyse/totals/callees.h"
#include "offline/analyse/totals/collect.h"
#include "offline/analyse/totals/span_times.h"

namespace extrae::report {

class SlowCallCollector {
 public:
  SlowCallCollector(const model::Topology& topology, size_t calls_of_region, Totals& totals);

  // These take every slice. `region` is its index in the totals, or kOther.
  [[gnu::always_inline]] void begin(const model::Slice& slice, uint32_t region) {
    calls_.add(slice).region = region;
    innermost_[slice.location.thread] = &slice;
    if (!slice.attributes.empty() || open_works_ > 0) [[unlikely]]
      link(slice);
  }
  void annotate(const model::Slice& slice, uint64_t time) { follow(slice, slice.attributes.back(), time); }
  [[gnu::always_inline]] inline void end(const model::Slice& slice, const model::End& end);

  void add_reading(uint32_t thread, uint64_t time, const format::CpuInterval& interval);

 private:
  // How many calls and spans around a call give it their attributes.
  static constexpr size_t kMostAround = 4;

  using SharedAttributes = std::shared_ptr<const model::CallAttributes>;

  struct Span {
    int64_t number;
    std::vector<SharedAttributes> attributes;  // its own, then those of the spans that it is a part of
    // These last until it ends.
    std::unique_ptr<SpanTimes> times;
    std::shared_ptr<model::CpuBounds> cpu = std::make_shared<model::CpuBounds>();
    std::shared_ptr<Span> parent{};
    std::vector<uint32_t> working_threads{};
  };

  // What few slices have.
  struct Links {
    std::shared_ptr<model::CallAttributes> attributes;
    std::shared_ptr<Span> span;       // that it is
    std::shared_ptr<Span> callee_of;  // as a part, or as a region directly inside the work
    std::shared_ptr<Span> works_for;
    bool is_work = false;
  };

  // Of an open slice. Its end leaves it empty for the next.
  struct Call {
    uint32_t region = kOther;
    uint64_t in_callees = 0;
    Callees callees;
    std::unique_ptr<Links> links;
  };

  struct OfRegion {
    uint64_t least_kept = 0;  // a shorter call is not among the slowest; it stays 0 for kOther
    uint32_t place = 0;       // for Callees::of
    bool has_attributes = false;
  };

  // A thread works for the span of its innermost work alone.
  struct Work {
    std::shared_ptr<Span> span;
    uint64_t since = 0;
  };

  Links& links_of(const model::Slice& slice);
  bool is_work(const model::Slice& slice) { return calls_[slice].links && calls_[slice].links->is_work; }
  bool is_span(const model::Slice& slice) { return calls_[slice].links && calls_[slice].links->span; }
  OfRegion& region_of(const model::Slice& slice) { return regions_[calls_[slice].region]; }
  static bool has_description(const model::Slice& slice) {
    return std::ranges::any_of(
        slice.attributes, [](const model::Attribute& each) { return attributes::describes_call(*each.key); });
  }

  static void replace_longest(Visit& longest, const Call& call);
  void end_unusual(const model::Slice& slice, const model::End& end);
  bool is_among_slowest(const model::Slice& slice, const model::End& end);
  void keep(const model::Slice& slice, const model::End& end, const Visit& visit);
  std::vector<SharedAttributes> attributes_around(const model::Slice& slice);
  // These two take it as ending at that time, with all that is open inside it.
  Visit visit_of(const model::Slice& slice, uint64_t time, uint32_t depth = 0);
  model::Cause cause_of_span(const Span& span, uint64_t time, uint32_t depth);
  // Whether it has attributes, or other calls of its region had some.
  bool is_likely_described(const model::Slice& slice) {
    return is_span(slice) || region_of(slice).has_attributes || has_description(slice);
  }
  SharedAttributes attributes_of(const model::Slice& slice);

  void link(const model::Slice& slice);
  void follow(const model::Slice& slice, const model::Attribute& attribute, uint64_t time);
  std::shared_ptr<Span>& expected(const model::Slice& slice, int64_t number, uint64_t time);
  std::shared_ptr<Span> span_for(const model::Slice& slice, int64_t number, uint64_t time);
  void pass_attributes(const Span& whole, Span& part, size_t levels);
  void begin_span(const model::Slice& slice, int64_t number);
  void begin_part(const model::Slice& slice, int64_t parent, uint64_t time);
  void begin_work(const model::Slice& slice, int64_t span, uint64_t time);
  void add_queued(const model::Slice& task, uint32_t thread);
  void end_links(const model::Slice& slice, const model::End& end, Visit visit);
  void switch_work(uint32_t thread, uint64_t time, std::shared_ptr<Span> span);
  void pass_work(uint32_t thread, uint64_t time);

  size_t calls_of_region_;
  Totals& totals_;
  model::PerSlice<Call> calls_;
  std::vector<OfRegion> regions_;
  std::vector<const model::Slice*> innermost_;  // by thread
  std::vector<Work> works_;                     // likewise
  size_t open_works_ = 0;
  attributes::SpanMap<std::shared_ptr<Span>> spans_;
  // Slices of one time come in any order. These are the spans that were named at `expected_at_`, and had not
  // begun.
  std::map<decltype(spans_)::Id, std::shared_ptr<Span>> expected_;
  uint64_t expected_at_ = 0;
  CallCpu cpu_;
};

// Nearly every call is a usual one of its region, with no attributes.
inline void SlowCallCollector::end(const model::Slice& slice, const model::End& end) {
  innermost_[slice.location.thread] = end.innermost;
  Call& call = calls_[slice];
  OfRegion& region = regions_[call.region];
  const uint64_t length = end.time - slice.begin;
  if (length >= region.least_kept || !end.is_measured || call.links != nullptr || slice.inner != nullptr ||
      has_description(slice)) [[unlikely]] {
    end_unusual(slice, end);
  } else if (const model::Slice* outer = nearest_region(slice.outer)) {
    Call& caller = calls_[*outer];
    Callees::Callee& callee = caller.callees.of(slice.region, region.place);
    caller.in_callees += length;
    callee.time += length;
    ++callee.calls;
    if (Visit& longest = callee.longest; length > longest.length) {
      longest.length = length;
      longest.slice = slice.number;
      longest.cause.kind = model::Cause::Kind::kOwnTime;
      if (call.in_callees > length / 2 || longest.attributes != nullptr) replace_longest(longest, call);
    }
  }
  call.in_callees = 0;
  call.callees.clear();
}

}  // namespace extrae::report
