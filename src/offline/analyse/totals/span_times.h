// Divides an open span's time by what was going on for it. A moment counts once for a region, however many
// threads are in that, so no share passes the whole.
#pragma once

#include <map>
#include <vector>

#include "offline/analyse/totals/callees.h"
#include "offline/model/records.h"

namespace extrae::report {

class SpanTimes {
 public:
  explicit SpanTimes(uint64_t begin) : since_(begin) {}

  // The number of the span's own slice.
  void set_slice(uint64_t slice) { slice_ = slice; }

  // A thread begins or ends working for it.
  void begin_work(uint64_t time);
  void end_work(uint64_t time);
  // A callee is a region directly inside such work, or a span that is a part of it.
  void begin_callee(const model::Slice& callee, uint64_t time);
  void end_callee(const model::Slice& callee, uint64_t time, Visit visit);
  // A task of it has waited in an executor since then. That counts only while nothing else went on.
  void add_queued(uint64_t since);

  std::vector<const model::Slice*> open_callees() const;
  // Once no callee is open.
  model::Cause cause(uint64_t time);

 private:
  struct OpenRegion {
    model::Region region;
    uint64_t since;                                 // the time before it has been given to the region
    std::map<uint64_t, const model::Slice*> calls;  // by number
  };

  struct Gap {
    uint64_t begin;
    uint64_t end;
  };

  void pass_time(uint64_t time);

  uint64_t slice_ = 0;
  uint64_t since_;
  uint32_t workers_ = 0;
  uint64_t own_ = 0;
  uint64_t queued_ = 0;
  uint64_t without_work_ = 0;
  std::vector<Gap> gaps_;  // the latest parts of that
  std::vector<OpenRegion> open_;
  Callees callees_;
};

}  // namespace extrae::report
