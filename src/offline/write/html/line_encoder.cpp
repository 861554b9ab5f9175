#include "offline/write/html/line_encoder.h"

#include <algorithm>
#include <cmath>

namespace extrae::writers::html {
namespace {

constexpr int kExact = -1;
constexpr size_t kNamesOfSummary = 4;
constexpr size_t kMostAttributeBytes = size_t{32} << 20;

}  // namespace

LineEncoder::LineEncoder(const model::Header& header, const ItemCounts& counts, Budget budget, Types& types)
    : counts_(counts),
      detail_(counts.finest_within(budget.items)),
      types_(types),
      names_(header, types),
      arrows_(counts.arrows(), budget.arrows) {
  lines_.reserve(counts.lines());
}

void LineEncoder::add_line(LinePlace place) {
  const bool is_exact = counts_.items_of(static_cast<uint32_t>(lines_.size())) <= detail_.exact_up_to;
  lines_.push_back({place, types_.all()[place.track].shape, is_exact ? kExact : detail_.level});
}

inline LineEncoder::Pending& LineEncoder::extend(Line& line, uint64_t begin, uint64_t end) {
  if (line.last.follow(begin, end) > line.level || line.pending.count == 0) {
    write_pending(line);
    line.pending.begin = begin;
  }
  line.pending.end = end;
  ++line.pending.count;
  return line.pending;
}

void LineEncoder::slice(uint32_t number, const Slice& slice) {
  Line& line = lines_[number];
  const bool is_longest = !slice.attributes.empty() && counts_.longest().has(number, slice);
  if (is_longest || line.pending.is_longest) write_pending(line);
  Pending& pending = extend(line, slice.begin, slice.end);
  pending.is_longest = is_longest;
  longest_slices_ += is_longest ? 1 : 0;
  pending.names.add(slice.name, line.shape == Shape::kInstants ? 1 : slice.end - slice.begin);
  if (pending.count == 1) pending.attributes.assign(slice.attributes.begin(), slice.attributes.end());
}

void LineEncoder::sample(uint32_t number, uint64_t time, double value) {
  Pending& pending = extend(lines_[number], time, time);
  pending.low = pending.count == 1 ? value : std::min(pending.low, value);
  pending.high = pending.count == 1 ? value : std::max(pending.high, value);
  pending.last = value;
}

void LineEncoder::write_slice(Line& line) {
  std::vector<model::Attribute>& attributes = line.pending.attributes;
  if (!attributes.empty() && !line.pending.is_longest &&
      attribute_bytes_ + names_.text_bytes() > kMostAttributeBytes) {
    attributes.clear();
    ++bare_slices_;
  }
  const uint64_t name = names_.number_of(line.pending.names.heaviest(1).front().name);
  ++parts_;
  line.bytes.natural(name << 1 | (attributes.empty() ? 0 : 1));
  if (attributes.empty()) return;
  ++described_slices_;
  const size_t size_before = line.bytes.view().size();
  line.bytes.natural(attributes.size());
  for (const auto& [key, value] : attributes) {
    const uint32_t type = types_.of(*key).index;
    line.bytes.natural(type);
    if (const auto* integer = std::get_if<int64_t>(&value)) {
      if (key->decimals == 0) {
        line.bytes.integer(*integer);
      } else {
        line.bytes.number(key->real(*integer));
      }
    } else if (const auto* real = std::get_if<double>(&value)) {
      line.bytes.number(*real);
    } else if (const auto* label = std::get_if<model::Label>(&value)) {
      line.bytes.natural(names_.number_of(*label));
    } else {
      line.bytes.natural(names_.number_of(type, std::get<std::string>(value)));
    }
  }
  attribute_bytes_ += line.bytes.view().size() - size_before;
}

// Each name has its thousandths of the time that the slices take, or of the instants.
void LineEncoder::write_summary(Line& line) {
  Pending& pending = line.pending;
  const uint64_t whole = pending.names.total();
  const auto write_part = [&](uint64_t name, uint64_t weight) {
    ++parts_;
    line.bytes.natural(name);
    line.bytes.natural(
        std::lround(1000 * static_cast<double>(weight) / static_cast<double>(std::max<uint64_t>(whole, 1))));
  };
  const std::span<const Tally::Entry> main_names = pending.names.heaviest(kNamesOfSummary);
  uint64_t rest = whole;
  for (const Tally::Entry& entry : main_names) rest -= entry.weight;
  if (line.shape != Shape::kInstants) line.bytes.natural(whole);
  line.bytes.natural(main_names.size() + (rest > 0 ? 1 : 0));
  for (const Tally::Entry& entry : main_names) write_part(names_.number_of(entry.name), entry.weight);
  if (rest > 0) write_part(Names::kOthers, rest);
}

void LineEncoder::write_pending(Line& line) {
  Pending& pending = line.pending;
  if (pending.count == 0) return;
  const bool is_summary = pending.count > 1;
  line.bytes.natural(pending.begin - line.written_until);
  line.bytes.natural(pending.end - pending.begin);
  line.bytes.natural(pending.count);
  if (line.shape == Shape::kCounter) {
    line.bytes.number(pending.last);
    if (is_summary) {
      line.bytes.number(pending.low);
      line.bytes.number(pending.high);
    }
  } else if (is_summary) {
    write_summary(line);
  } else {
    write_slice(line);
  }
  line.written_until = pending.end;
  ++line.items;
  ++items_;
  pending.count = 0;
  pending.names.clear();
}

void LineEncoder::finish(Bytes& bytes) {
  for (Line& line : lines_) write_pending(line);
  names_.write(bytes);
  bytes.natural(items_);
  bytes.natural(parts_);
  bytes.natural(lines_.size());
  for (const Line& line : lines_) {
    bytes.natural(line.place.thread);
    bytes.natural(line.place.track);
    bytes.natural(line.items);
    bytes.append(line.bytes);
  }
  lines_ = std::vector<Line>();
  arrows_.write(bytes);
  bytes.natural(detail_.level);
}

}  // namespace extrae::writers::html
