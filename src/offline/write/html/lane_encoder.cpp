#include "offline/write/html/lane_encoder.h"

#include <algorithm>
#include <cmath>

namespace extrae::writers::html {
namespace {

constexpr int kExact = -1;
constexpr size_t kNamesOfSummary = 4;
constexpr size_t kMostAttributeBytes = size_t{32} << 20;

}  // namespace

LaneEncoder::LaneEncoder(const model::Header& header, const Census& census, Budget budget, Styles& styles)
    : census_(census),
      detail_(census.finest_within(budget.items)),
      styles_(styles),
      names_(header, styles),
      arrows_(census.arrows(), budget.arrows) {
  lanes_.reserve(census.lanes());
}

void LaneEncoder::add_lane(LanePlace place) {
  const bool is_exact = census_.items_of(static_cast<uint32_t>(lanes_.size())) <= detail_.exact_up_to;
  lanes_.push_back({place, styles_.all()[place.track].shape, is_exact ? kExact : detail_.level});
}

inline LaneEncoder::Pending& LaneEncoder::extend(Lane& lane, uint64_t begin, uint64_t end) {
  if (lane.last.follow(begin, end) > lane.level) {
    write_pending(lane);
    lane.pending.begin = begin;
  }
  lane.pending.end = end;
  ++lane.pending.count;
  return lane.pending;
}

void LaneEncoder::slice(uint32_t number, const Slice& slice) {
  Lane& lane = lanes_[number];
  Pending& pending = extend(lane, slice.begin, slice.end);
  pending.names.add(slice.name, lane.shape == Shape::kInstants ? 1 : slice.end - slice.begin);
  if (pending.count == 1) pending.attributes.assign(slice.attributes.begin(), slice.attributes.end());
}

void LaneEncoder::sample(uint32_t number, uint64_t time, double value) {
  Pending& pending = extend(lanes_[number], time, time);
  pending.low = pending.count == 1 ? value : std::min(pending.low, value);
  pending.high = pending.count == 1 ? value : std::max(pending.high, value);
  pending.last = value;
}

void LaneEncoder::write_slice(Lane& lane) {
  std::vector<model::Attribute>& attributes = lane.pending.attributes;
  if (!attributes.empty() && attribute_bytes_ + names_.text_bytes() > kMostAttributeBytes) {
    attributes.clear();
    ++bare_slices_;
  }
  const uint64_t name = names_.number_of(lane.pending.names.heaviest(1).front().name);
  ++parts_;
  lane.bytes.natural(name << 1 | (attributes.empty() ? 0 : 1));
  if (attributes.empty()) return;
  ++described_slices_;
  const size_t size_before = lane.bytes.view().size();
  lane.bytes.natural(attributes.size());
  for (const auto& [key, value] : attributes) {
    const uint32_t style = styles_.of(*key).index;
    lane.bytes.natural(style);
    if (const auto* integer = std::get_if<int64_t>(&value)) {
      lane.bytes.number(key->real(*integer));
    } else if (const auto* real = std::get_if<double>(&value)) {
      lane.bytes.number(*real);
    } else if (const auto* label = std::get_if<model::Label>(&value)) {
      lane.bytes.natural(names_.number_of({style, label->id}));
    } else {
      lane.bytes.natural(names_.number_of(style, std::get<std::string>(value)));
    }
  }
  attribute_bytes_ += lane.bytes.view().size() - size_before;
}

// Each name has its thousandths of the time that the slices take, or of the instants.
void LaneEncoder::write_summary(Lane& lane) {
  Pending& pending = lane.pending;
  const uint64_t whole = pending.names.total();
  const auto write_part = [&](uint64_t name, uint64_t weight) {
    ++parts_;
    lane.bytes.natural(name);
    lane.bytes.natural(
        std::lround(1000 * static_cast<double>(weight) / static_cast<double>(std::max<uint64_t>(whole, 1))));
  };
  const std::span<const Tally::Entry> main_names = pending.names.heaviest(kNamesOfSummary);
  uint64_t rest = whole;
  for (const Tally::Entry& entry : main_names) rest -= entry.weight;
  if (lane.shape != Shape::kInstants) lane.bytes.natural(whole);
  lane.bytes.natural(main_names.size() + (rest > 0 ? 1 : 0));
  for (const Tally::Entry& entry : main_names) write_part(names_.number_of(entry.name), entry.weight);
  if (rest > 0) write_part(Names::kOthers, rest);
}

void LaneEncoder::write_pending(Lane& lane) {
  Pending& pending = lane.pending;
  if (pending.count == 0) return;
  const bool is_summary = pending.count > 1;
  lane.bytes.natural(pending.begin - lane.written_until);
  lane.bytes.natural(pending.end - pending.begin);
  lane.bytes.natural(pending.count);
  if (lane.shape == Shape::kCounter) {
    lane.bytes.number(pending.last);
    if (is_summary) {
      lane.bytes.number(pending.low);
      lane.bytes.number(pending.high);
    }
  } else if (is_summary) {
    write_summary(lane);
  } else {
    write_slice(lane);
  }
  lane.written_until = pending.end;
  ++lane.items;
  ++items_;
  pending.count = 0;
  pending.names.clear();
}

void LaneEncoder::finish(Bytes& bytes) {
  for (Lane& lane : lanes_) write_pending(lane);
  names_.write(bytes);
  bytes.natural(items_);
  bytes.natural(parts_);
  bytes.natural(lanes_.size());
  for (const Lane& lane : lanes_) {
    bytes.natural(lane.place.thread);
    bytes.natural(lane.place.track);
    bytes.natural(lane.items);
    bytes.append(lane.bytes);
  }
  lanes_ = std::vector<Lane>();
  arrows_.write(bytes);
}

}  // namespace extrae::writers::html
