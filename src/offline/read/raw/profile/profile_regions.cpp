#include "offline/read/raw/profile/profile_regions.h"

#include <fmt/format.h>

#include "offline/read/raw/replay/overlaps.h"
#include "shared/format/catalogue.h"
#include "shared/format/code_addresses.h"

namespace extrae::raw {

using classic::Shape;
using format::TotalKind;
using model::add_to;
using model::kNoPath;
using model::kOther;

bool ProfileRegions::holds_regions(uint32_t type) {
  return type == 0 || definitions_.category(definitions_.use(type)).holds_regions;
}

uint32_t ProfileRegions::index_of(classic::Event region) {
  return region.value == 0 ? totals_.regions.other() : totals_.regions.index_of(definitions_.region(region));
}

void ProfileRegions::add_numbers(const Total& total) {
  const uint32_t type = total.key.type;
  const bool has_integers = total.key.kind == TotalKind::kIntegers;
  const auto as_real = [&](uint64_t bits) {
    return has_integers ? static_cast<double>(static_cast<int64_t>(bits)) : std::bit_cast<double>(bits);
  };
  const model::WideInteger sum =
      model::WideInteger{static_cast<int64_t>(total.first)} * (model::WideInteger{1} << 64) + total.sum;
  const auto add_into = [&](model::MetricTotals& numbers) {
    numbers.count += total.count;
    auto& [count, integers, reals] = numbers;
    if (has_integers && !definitions_.types()[type].is_real) {
      integers.min = std::min(integers.min, static_cast<int64_t>(total.min));
      integers.max = std::max(integers.max, static_cast<int64_t>(total.max));
      __builtin_add_overflow(integers.sum, sum, &integers.sum);
    } else {
      reals = {std::min(reals.min, as_real(total.min)), std::max(reals.max, as_real(total.max)),
               reals.sum + (has_integers ? static_cast<double>(sum) : as_real(total.sum))};
    }
  };
  auto& types = totals_.events.types;
  add_into(types[is_other(total) ? types.other() : types.index_of(type)]);
  if (is_other(total)) return;
  classic::Definitions::Use& use = definitions_.use(type);
  if (use.shape == Shape::kCounter && use.owner == 0) add_into(totals_.metrics.of(&definitions_.metric(use)));
  if (!has_integers) return;

  using format::Use;
  const auto was = [&](auto... uses) { return (total.second & (bit_of(uses) | ...)) != 0; };
  Usage& usage = usage_[type];
  usage.was_counter = usage.was_counter || was(Use::kCounter);
  if (use.shape == Shape::kNested)
    usage.is_misjudged |= was(Use::kCounter, Use::kUndescribed, Use::kSideSlices, Use::kSlices);
  // A thread has one routine, so it is all the same whether those are taken to nest.
  const bool is_routine =
      type == format::kThreadRoutineType || type == format::kThreadRoutineType + format::kLineTypeOffset;
  if (use.shape == Shape::kSlices && !is_routine)
    usage.is_misjudged |= was(Use::kCounter, Use::kSideNested, Use::kNested);
}

// `node` starts as the parent's. What is no region here gives its time to the one around it.
void ProfileRegions::add_path(const Total& total, classic::Event event, Node& node) {
  const bool is_beyond = total.key.kind == TotalKind::kBeyond;
  if (total.key.detail != format::kOfNewThread && holds_regions(event.type)) {
    node.region = index_of(event);
    if (const bool is_too_deep = is_beyond && node.path != kNoPath; !is_too_deep) {
      node.path = totals_.paths.index_of({is_beyond ? totals_.paths.other() : node.path, node.region});
      totals_.paths[node.path].calls += total.count;
    }
  }
  if (node.region == kNoPath) return;
  const uint64_t exclusive = total.ns(total.sum);
  add_to(totals_.regions[node.region].exclusive, exclusive);
  add_to(totals_.paths[node.path].exclusive, exclusive);
  if (total.thread != kNoThread) add_to(totals_.threads[total.thread].in_regions, exclusive);
}

void ProfileRegions::add_value(classic::Event event, uint64_t count, uint64_t time) {
  auto& [types, values] = totals_.events;
  if (event.value != 0) types.of(event.type);
  auto& listed = values[event.value == 0 ? values.other() : values.index_of({event.type, event.value})];
  usage_[event.type].values += listed.count == 0 ? 1 : 0;
  listed.count += count;
  add_to(listed.time, time);
}

void ProfileRegions::add_region(const Total& total, classic::Event event, const Details& details) {
  const uint64_t unmeasured = std::min(details.unmeasured, total.count);
  const bool is_timed = total.min <= total.max || unmeasured > 0;
  const bool is_in_paths = is_other(total) ? total.key.type == 0 : total.key.detail != format::kOutsidePaths;
  if (!holds_regions(event.type) || total.key.detail == format::kOfNewThread || !is_timed ||
      (event.value == 0 && !is_in_paths))
    return;

  const uint32_t index = index_of(event);
  model::RegionTotals& region = totals_.regions[index];
  model::Durations measured = total.durations();
  measured.count -= unmeasured;
  if (measured.count > 0) region.calls.add(measured);
  for (const format::BucketCount& each : details.buckets)
    region.histogram.add_bucket(each.bucket(), each.count, total.ns_per_tick);
  region.unmeasured_calls += unmeasured;
  add_to(region.inclusive, total.ns(total.second));
  add_to(region.on_cpu, details.on_cpu);
  add_to(region.off_cpu, details.off_cpu);
  if (details.overlaps && index != kOther) overlapping_.insert(totals_.regions.key(index).name());
  const bool has_thread = total.thread != kNoThread && !totals_.threads[total.thread].is_pooled;
  const uint32_t on_thread = has_thread ? totals_.thread_regions.index_of({total.thread, index}) : kOther;
  add_to(totals_.thread_regions[on_thread].inclusive, total.ns(total.second));
  if (on_thread == kOther) region.knows_its_threads = false;
  if (is_in_paths) return;

  // The process did not know that it is a region, so it stands alone.
  usage_[event.type].is_misjudged = true;
  model::PathTotals& path = totals_.paths.of({kNoPath, index});
  path.calls += total.count;
  add_to(path.exclusive, total.ns(total.first));
  add_to(region.exclusive, total.ns(total.first));
}

void ProfileRegions::add_detail(const Total& total, Details& of_parent) {
  const TotalKind kind = total.key.kind;
  if (kind == TotalKind::kUnmeasured) of_parent.unmeasured = total.count;
  if (kind == TotalKind::kOverlap) of_parent.overlaps = true;
  if (kind != TotalKind::kCpuTime) return;
  of_parent.on_cpu = total.ns(total.sum);
  of_parent.off_cpu = total.ns(total.first);
}

void ProfileRegions::add(ProfileEvents& table) {
  std::vector<Node> nodes(table.end());
  std::vector<Details> details(table.end());
  for (const format::BucketCount& each : table.buckets()) details[each.total()].buckets.push_back(each);
  for (uint32_t index = 1; index < table.end(); ++index) {
    const Total total = table.total(index);
    const TotalKind kind = total.key.kind;
    if (kind == TotalKind::kReals || (kind == TotalKind::kIntegers && total.count > 0)) add_numbers(total);
    add_detail(total, details[total.key.parent]);
    if (kind == TotalKind::kPath || kind == TotalKind::kBeyond)
      add_path(total, table.of(total).front(), nodes[index] = nodes[total.key.parent]);
  }
  for (uint32_t index = 1; index < table.end(); ++index) {
    const Total total = table.total(index);
    const bool lasts = total.key.kind == TotalKind::kValue;
    if (!lasts && total.key.kind != TotalKind::kMark && total.key.kind != TotalKind::kAddress) continue;
    for (const classic::Event& event : table.of(total)) {
      add_value(event, total.count, lasts ? total.ns(total.first) : 0);
      if (lasts) add_region(total, event, details[index]);
    }
  }
}

void ProfileRegions::finish(io::Findings& findings) {
  report_overlaps(overlapping_, findings);
  const classic::Types& types = definitions_.types();
  for (uint32_t index = 1; index < totals_.events.types.end(); ++index) {
    const auto type = static_cast<uint32_t>(totals_.events.types.key(index));
    const Usage& usage = usage_[type];
    totals_.events.types[index].lists_values = types.shape_of(type) != Shape::kCounter ||
                                               (!types.is_described(type) && !usage.was_counter &&
                                                usage.values <= model::EventTotals::kMostUndescribedValues);
    if (!usage.is_misjudged) continue;
    findings.warn(fmt::format(
        "type {} ({}) was in use before a process knew its labels or that it is stacked, so its times may be "
        "incomplete or outside the tree; a profile needs those defined first, in every process",
        type, types.name_of(type)));
  }
}

}  // namespace extrae::raw
