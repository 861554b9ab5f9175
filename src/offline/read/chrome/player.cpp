#include "offline/read/chrome/player.h"

#include <fmt/format.h>

#include <bit>
#include <ranges>

namespace extrae::readers::chrome {

Player::Player(Contents& contents, const Threads::Places* places, model::Sink& sink)
    : contents_(contents),
      places_(places),
      sink_(sink),
      slices_(contents.threads.size() + kMostFurtherRows, sink),
      rows_(contents.threads.size()) {}

model::Repairs Player::play(io::Progress& progress) {
  constexpr size_t kBatch = 4096;
  const uint64_t bytes_of_batch = contents_.file_size / (contents_.items.size() / kBatch + 1);
  std::vector<Item> twins;  // complete slices with the same times
  const auto play_twins = [&] {
    for (const Item& twin : twins | std::views::reverse) begin(twin);
    twins.clear();
  };
  uint64_t count = 0;
  for (Items::Reader reader(contents_.items); reader.peek() != nullptr; reader.pop()) {
    const Item& item = *reader.peek();
    const bool waits =
        contents_.has_children_first && item.kind == Item::Kind::kCompleteSlice && item.begin < item.end;
    if (!twins.empty() &&
        (!waits || item.begin != twins[0].begin || item.end != twins[0].end || twins.size() == kBatch))
      play_twins();
    if (waits) {
      twins.push_back(item);
    } else {
      play(item);
    }
    if (++count % kBatch == 0) progress.advance(bytes_of_batch);
  }
  play_twins();
  end_until(contents_.last_time);
  return slices_.finish(time(contents_.last_time));
}

void Player::play(const Item& item) {
  using Kind = Item::Kind;
  if (item.kind <= Kind::kCompleteSlice) {
    begin(item);
    return;
  }
  end_until(item.begin);
  const uint64_t now = time(item.begin);
  if (item.kind == Kind::kInstant) {
    sink_.instant(location(item.thread), now, region(item), attributes(item));
  } else if (item.kind == Kind::kArrow) {
    ++arrows_;
    sink_.arrow({.sender = location(item.thread),
                 .receiver = location(item.receiver),
                 .sent = now,
                 .received = time(item.end),
                 .departed = now,
                 .awaited = time(item.end),
                 .is_flow = true});
  } else {
    const model::Metric& metric = contents_.definitions.metric(item.definition);
    const auto integer = static_cast<int64_t>(item.key);
    model::Number value = integer;
    if (metric.value_type == model::ValueType::kReal)
      value = item.kind == Kind::kReal ? std::bit_cast<double>(item.key) : static_cast<double>(integer);
    const uint32_t process = contents_.threads.process_of(item.thread);
    sink_.metric({places_ != nullptr ? places_->of_processes[process] : 0}, now, metric, value);
  }
}

model::Attributes Player::attributes(const Item& item) {
  attributes_.clear();
  for (const uint64_t place : {item.arguments, item.end_arguments})
    contents_.arguments.read(place, contents_.definitions, attributes_);
  return attributes_;
}

void Player::begin(const Item& slice) {
  // A pair of no length may lie inside a slice that ends at its time.
  const bool is_moment = slice.kind == Item::Kind::kPairedSlice && slice.begin == slice.end;
  end_until(is_moment ? slice.begin - 1 : slice.begin);
  const std::optional<uint32_t> number = row_for(slice);
  if (!number) {
    ++without_row_;
    return;
  }
  if (++open_count_ > kMostOpenSlices) refuse_open_slices(contents_);
  Row& row = rows_[*number];
  row.open.push_back({slice.end, slice.end_number, region(slice).category});
  if (slice.end != kNever && std::exchange(row.due, slice.end) != slice.end)
    ends_.emplace(slice.end, *number);
  slices_.begin(location(*number), time(slice.begin), region(slice), attributes(slice));
}

bool Player::fits(uint32_t row, const Item& slice) {
  const std::vector<Open>& open = rows_[row].open;
  while (!open.empty() && open.back().end == slice.begin && open.back().end_number < slice.number)
    end_innermost(row);
  return open.empty() || open.back().end >= slice.end;
}

// Async slices nest only with those of their own id.
std::optional<uint32_t> Player::row_for(const Item& slice) {
  if (!slice.is_async && fits(slice.thread, slice)) return slice.thread;
  if (!slice.is_async) ++overlapping_;
  const uint64_t key = slice.is_async ? slice.key : slice.thread;
  if (const auto used = rows_by_key_.find(key); used != rows_by_key_.end()) {
    const uint32_t row = used->second;
    if (fits(row, slice) && !rows_[row].open.empty()) return row;
  }
  const FurtherRow kind{slice.is_async,
                        slice.is_async ? contents_.threads.process_of(slice.thread) : slice.thread};
  std::set<uint32_t>& free = free_rows(kind);
  if (free.empty()) {
    if (further_rows_.size() == kMostFurtherRows) return std::nullopt;
    free.insert(static_cast<uint32_t>(rows_.size()));
    further_rows_.push_back(kind);
    rows_.emplace_back();
  }
  const uint32_t row = free.extract(free.begin()).value();
  rows_[row].key = key;
  return rows_by_key_[key] = row;
}

void Player::end_innermost(uint32_t row) {
  std::vector<Open>& open = rows_[row].open;
  slices_.end(*open.back().category, {location(row), time(open.back().end)});
  open.pop_back();
  --open_count_;
  if (!open.empty() || row < contents_.threads.size()) return;
  free_rows(further_rows_[row - contents_.threads.size()]).insert(row);
  if (const auto used = rows_by_key_.find(rows_[row].key); used != rows_by_key_.end() && used->second == row)
    rows_by_key_.erase(used);
}

void Player::end_until(int64_t last) {
  for (; !ends_.empty() && ends_.top().first <= last; ends_.pop()) {
    const auto [due, row] = ends_.top();
    rows_[row].due = kNever;
    while (!rows_[row].open.empty() && rows_[row].open.back().end <= due) end_innermost(row);
  }
}

void Player::report(io::Findings& findings) const {
  if (overlapping_ > 0) {
    findings.note(fmt::format("{}: further rows have {} that would not nest on the thread", contents_.path,
                              io::counted(overlapping_, "slice")));
  }
  if (without_row_ > 0) {
    findings.warn(fmt::format("{}: left out {} beyond the limit of {} rows for async and overlapping ones",
                              contents_.path, io::counted(without_row_, "slice"), kMostFurtherRows));
  }
}

}  // namespace extrae::readers::chrome
