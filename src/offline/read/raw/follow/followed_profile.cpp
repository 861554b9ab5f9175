#include "offline/read/raw/follow/followed_profile.h"

#include <algorithm>

#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/follow/follower.h"
#include "shared/fold/meanings.h"
#include "shared/platform/clock.h"

namespace extrae::raw {

using format::TotalKind;

// The definitions only ever grow.
void FollowedProfile::learn(ChunkStore& store, const StreamIndex& definitions) {
  uint64_t count = 0;
  for (Cursor cursor(store, definitions); cursor.next();) {
    const Record& record = cursor.record();
    if (record.tag == kChunkStart || ++count <= definitions_learned_) continue;
    definitions_learned_ = count;
    names_.define(record);
    if (record.tag == format::Tag::kClockAnchor) clock_.take(fields_of<format::ClockAnchor>(record));
    if (record.tag != format::Tag::kRegion) continue;
    const fold::RegionMeaning meaning = fold::meaning_in(record);
    regions_.try_emplace({meaning.type, meaning.value}, fields_of<format::Region>(record).region);
  }
}

uint32_t FollowedProfile::number_of(const format::TotalKey& value) {
  if (value.detail == format::kOtherDetail && value.type == 0)
    return listener_.number_of("(other)").value_or(FollowedNames::kRefused);
  if (value.detail > format::kWithLine) return FollowedNames::kRefused;
  const Callee callee{value.type, value.value};
  if (const auto region = regions_.find(callee); region != regions_.end())
    return names_.number_of_region(region->second);
  if (names_.type_of_calls(value.type) == 0) return FollowedNames::kRefused;
  const uint32_t number = names_.number_of(callee);
  return number != FollowedNames::kUnknown ? number : names_.number_of_unnamed(callee);
}

// The calls that are open were ended at `end_ticks`, and so are among the unmeasured ones.
void FollowedProfile::add_table(const FoldedTable& table, uint64_t end_ticks) {
  std::vector<uint32_t> sums_of(table.totals.end(), model::kOther);
  for (uint32_t index = 1; index < table.totals.end(); ++index) {
    const format::Total& total = table.totals[index];
    if (total.key.kind == TotalKind::kUnmeasured) {
      uint64_t& calls = sums_[sums_of[total.key.parent]].calls.now;
      calls -= std::min(calls, total.count);
    }
    const uint32_t number =
        total.key.kind == TotalKind::kValue ? number_of(total.key) : FollowedNames::kRefused;
    if (number >= FollowedNames::kUnknown) continue;
    const format::TotalKey& row = table.totals[total.key.parent].key;
    const bool is_span = row.type == static_cast<uint32_t>(format::RowKind::kSpans);
    const bool is_in_ns = row.detail == format::kInNanoseconds;
    sums_of[index] =
        sums_.index_of({number, static_cast<uint16_t>(is_span), static_cast<uint16_t>(is_in_ns)});
    Sums& sums = sums_[sums_of[index]];
    sums.calls.now += total.count;
    sums.time.now += total.second;
    sums.longest.now = std::max(sums.longest.now, total.max);
  }
  for (const format::BucketCount& each : table.totals.buckets().all())
    buckets_.of({sums_of[each.total()], each.bucket()}).now += each.count;
  for (const FoldedTable::Open& open : table.open) {
    Sums& sums = sums_[sums_of[open.total]];
    ++sums.open_calls;
    sums.oldest_open = std::max(sums.oldest_open, end_ticks - std::min(end_ticks, open.begin_ticks));
  }
}

// False if a table changed too fast to be read whole.
bool FollowedProfile::add_up(bool is_running) {
  for (uint32_t index = 0; index < sums_.end(); ++index) {
    Sums& sums = sums_[index];
    sums.calls.now = sums.time.now = sums.open_calls = sums.oldest_open = 0;
  }
  for (uint32_t index = 0; index < buckets_.end(); ++index) buckets_[index].now = 0;

  const auto clock = is_from_this_host(file_) ? format::PlacedClock::kMonotonic : format::PlacedClock::kWall;
  const uint64_t now_ns =
      clock == format::PlacedClock::kWall ? platform::wall_ns() : platform::monotonic_ns();
  ChunkStore store;
  io::Findings ignored;
  Source source;
  source.index = index_file(file_, store, ignored);
  file_.status = source.index.file.status;
  learn(store, source.index.definitions);
  const uint64_t end_ticks = is_running ? clock_.ticks_at(clock, now_ns) : last_ticks_of(store, source);
  refold(
      store, source, end_ticks, end_ticks, [&](const FoldedTable& table) { add_table(table, end_ticks); },
      ignored);
  return !source.index.totals.empty() && std::ranges::all_of(source.index.totals, &TotalsIndex::is_whole);
}

std::vector<FollowedProfile::Region> FollowedProfile::take_differences() {
  const auto rate_of = [&](uint32_t index) {
    return sums_.key(index).is_in_ns != 0 ? 1 : clock_.ns_per_tick();
  };
  std::vector<Region> regions(sums_.end());
  std::vector<uint64_t> longest(sums_.end());
  for (uint32_t index = 1; index < buckets_.end(); ++index) {
    const auto [region, bucket] = buckets_.key(index);
    const uint64_t count = buckets_[index].take();
    if (count == 0) continue;
    regions[region].added.histogram.add_bucket(bucket, count, rate_of(region));
    longest[region] = std::max(longest[region], format::middle_of(bucket));
  }
  for (uint32_t index = 1; index < sums_.end(); ++index) {
    const auto ns = [&](uint64_t time) {
      return sums_.key(index).is_in_ns != 0 ? time : clock_.duration_ns(time);
    };
    Sums& sums = sums_[index];
    Region& region = regions[index];
    region.number = sums_.key(index).number;
    region.is_span = sums_.key(index).is_span != 0;
    const uint64_t max =
        sums.longest.take() > 0 ? sums.longest.now : std::min(longest[index], sums.longest.now);
    region.added.calls = {.count = sums.calls.take(), .min = 0, .max = ns(max)};
    region.added.inclusive = ns(sums.time.take());
    region.open_calls = sums.open_calls;
    region.oldest_open_ns = ns(sums.oldest_open);
  }
  std::erase_if(regions, [](const Region& region) {
    return region.added.calls.count == 0 && region.added.inclusive == 0 && region.open_calls == 0;
  });
  return regions;
}

FollowedProfile::Reading FollowedProfile::read() {
  constexpr int kAttempts = 3;
  Reading reading{.regions = {}, .lacks_calls = true, .has_ended = !is_still_recording(file_)};
  try {
    for (int attempt = 0; attempt < kAttempts && reading.lacks_calls; ++attempt)
      reading.lacks_calls = !add_up(!reading.has_ended);
    reading.regions = take_differences();
  } catch (const io::Error&) {
    // `extrae run` and merges remove the files of a process that has ended.
    if (is_in_use(file_)) throw;
    reading.has_ended = reading.lacks_calls = true;
  }
  if (std::exchange(lost_records_, file_.status.lost) < file_.status.lost) reading.lacks_calls = true;
  return reading;
}

}  // namespace extrae::raw
