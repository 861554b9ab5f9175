#include "tools/extrae-cmd/calls.h"

#include <algorithm>

#include "shared/config/category_choice.h"
#include "shared/format/attributes.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/payloads.h"
#include "shared/platform/environment.h"

namespace extrae::shell {
namespace {

using format::bytes_of;
using format::Tag;

// The regions of spans come first, then the work for each, and then those that follow from a name.
constexpr uint32_t kSpanRegions = 1U << format::kSpanRegionBits;
constexpr uint32_t kFirstNamedRegion = 2 * kSpanRegions;
// A record for a track may be in any stream, and this row always exists.
constexpr uint32_t kRowForSpans = 0;

uint32_t row_of(const Step& step) { return static_cast<uint32_t>(step.numbers.at(0)); }

uint64_t hash_of_region(const Step& step) { return format::hash(step.text, format::hash(step.category)); }

// Calls share no table of regions, so the number follows from the name.
uint32_t region_of(const Step& step) {
  return static_cast<uint32_t>(hash_of_region(step) % (INT32_MAX - kFirstNamedRegion)) + kFirstNamedRegion;
}

bool is_chosen(const Step& step) {
  const std::string_view choice = platform::variable(config::info(config::Setting::kCategories).variable);
  return step.category.empty() || config::is_category_chosen(choice, step.category);
}

void define_region(ScriptRecording& recording, const format::Region& region, std::string_view name,
                   std::string_view category = {}) {
  std::string texts(name);
  if (!category.empty()) texts.append(2, '\0').append(category);  // it has no file
  recording.define({Tag::kRegion, 0, bytes_of(region), texts});
}

// These give a reverse iterator into `calls`.
auto find_innermost(std::vector<OpenCall>& calls, uint32_t row) {
  return std::ranges::find(calls.rbegin(), calls.rend(), row, &OpenCall::row);
}

auto find_call(std::vector<OpenCall>& calls, uint32_t row, bool is_work, std::string_view name) {
  return std::ranges::find_if(calls.rbegin(), calls.rend(), [&](const OpenCall& call) {
    return call.row == row && call.is_work == is_work && call.name == name;
  });
}

auto find_span(OpenCalls& open, std::string_view id) {
  return std::ranges::find(open.spans, id, &OpenSpan::id);
}

auto open_span(OpenCalls& open, std::string_view id) {
  const auto span = find_span(open, id);
  if (span != open.spans.end()) return span;
  throw std::runtime_error("no span with the id '" + std::string(id) + "' is open; run begin-span first");
}

void add_to_span(ScriptRecording& recording, uint64_t track, std::span<const Attribute> attributes) {
  if (track == 0) return;
  add_attributes(recording, {kRowForSpans, Record{Tag::kOnTrack, 0, bytes_of(track)}}, attributes);
}

void add_edge_of_span(ScriptRecording& recording, uint64_t track, Tag tag) {
  recording.add(kRowForSpans,
                Wrapped({Tag::kOnTrack, 0, bytes_of(track)}, {tag, format::span_region(track)}).record());
}

uint32_t define_span_region(const Step& step, ScriptRecording& recording) {
  std::vector<uint64_t>& known = recording.open_calls().span_regions;
  const auto index = std::ranges::find(known, hash_of_region(step)) - known.begin();
  const auto region = static_cast<uint32_t>(index + 1);
  if (region >= kSpanRegions)
    throw std::runtime_error("spans have too many names; put what varies in an attribute");
  if (index == std::ssize(known)) {
    // First, so that the number never gets a second name.
    known.push_back(hash_of_region(step));
    recording.store_open_calls();
  }
  define_region(recording, {region, 0, 0, 0, 0}, step.text, step.category);
  return region;
}

}  // namespace

void enter_region(const Step& step, ScriptRecording& recording) {
  const uint32_t row = row_of(step);
  const uint32_t region = is_chosen(step) ? region_of(step) : 0;
  std::vector<OpenCall>& calls = recording.open_calls().calls;
  if (!step.category.empty() || find_innermost(calls, row) != calls.rend()) {
    calls.push_back({row, false, std::string(step.text), region});
    recording.store_open_calls();
  }
  if (region == 0) return;
  define_region(recording, {region, 0, 0, 0, 0}, step.text, step.category);
  recording.add(row, {Tag::kEnter, region});
  add_attributes(recording, {row}, step.attributes);
}

void leave_region(const Step& step, ScriptRecording& recording) {
  const uint32_t row = row_of(step);
  uint32_t region = region_of(step);
  std::vector<OpenCall>& calls = recording.open_calls().calls;
  if (const auto call = find_call(calls, row, false, step.text); call != calls.rend()) {
    region = call->region;
    calls.erase(call.base() - 1);
    recording.store_open_calls();
  }
  if (region == 0) return;
  add_attributes(recording, {row}, step.attributes);
  recording.add(row, {Tag::kLeave, region});
}

void describe_innermost(const Step& step, ScriptRecording& recording) {
  OpenCalls& open = recording.open_calls();
  const auto call = find_innermost(open.calls, row_of(step));
  if (call == open.calls.rend() || (!call->is_work && call->region != 0)) {
    add_attributes(recording, {row_of(step)}, step.attributes);
  } else if (call->is_work) {
    add_to_span(recording, open_span(open, call->name)->track, step.attributes);
  }
}

void begin_span(const Step& step, ScriptRecording& recording) {
  OpenCalls& open = recording.open_calls();
  if (find_span(open, step.id) != open.spans.end()) {
    throw std::runtime_error("a span with the id '" + std::string(step.id) + "' is open already");
  }
  const uint64_t track =
      is_chosen(step) ? format::span_track(define_span_region(step, recording), open.span_count + 1) : 0;
  ++open.span_count;
  open.spans.push_back({std::string(step.id), track, std::string(step.text)});
  recording.store_open_calls();
  if (track != 0) add_edge_of_span(recording, track, Tag::kEnter);
  add_to_span(recording, track, step.attributes);
}

void describe_span(const Step& step, ScriptRecording& recording) {
  add_to_span(recording, open_span(recording.open_calls(), step.id)->track, step.attributes);
}

void end_span(const Step& step, ScriptRecording& recording) {
  OpenCalls& open = recording.open_calls();
  const auto span = open_span(open, step.id);
  add_to_span(recording, span->track, step.attributes);
  if (span->track != 0) add_edge_of_span(recording, span->track, Tag::kLeave);
  open.spans.erase(span);
  recording.store_open_calls();
}

void enter_span(const Step& step, ScriptRecording& recording) {
  OpenCalls& open = recording.open_calls();
  const OpenSpan& span = *open_span(open, step.id);
  const uint32_t row = row_of(step);
  const uint32_t region = span.track != 0 ? kSpanRegions + format::span_region(span.track) : 0;
  open.calls.push_back({row, true, span.id, region});
  recording.store_open_calls();
  if (region == 0) return;
  define_region(recording, {region, 0, format::kSpanWorkType, 0, format::span_region(span.track)}, span.name);
  const format::OfCall call{region, format::call_id(recording.add(row, {Tag::kEnter, region}))};
  const uint64_t number = format::span_number(span.track);
  const Record for_span{Tag::kIntegerAttribute, format::kForSpanKey, bytes_of(number)};
  recording.add_beside(row, Wrapped({Tag::kOfCall, 0, bytes_of(call)}, for_span).record());
}

void leave_span(const Step& step, ScriptRecording& recording) {
  std::vector<OpenCall>& calls = recording.open_calls().calls;
  const auto call = find_call(calls, row_of(step), true, step.id);
  if (call == calls.rend()) {
    throw std::runtime_error("row " + std::to_string(row_of(step)) + " has not entered a span with the id '" +
                             std::string(step.id) + "'");
  }
  if (call->region != 0) recording.add(call->row, {Tag::kLeave, call->region});
  calls.erase(call.base() - 1);
  recording.store_open_calls();
}

}  // namespace extrae::shell
