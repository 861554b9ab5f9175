#include "shared/fold/table.h"

#include <bit>

#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"

namespace extrae::fold {
namespace {

constexpr size_t kCellsForEach = 3;

static_assert(format::kMostTotals + Table::kSpare <= UINT32_MAX >> format::BucketCount::kTotalShift);

// In sixteenths. What a thread's other totals depend on has room to the last.
uint32_t share_for(TotalKind kind) {
  switch (kind) {
    case TotalKind::kPath:
    case TotalKind::kMark:
    case TotalKind::kText:
    case TotalKind::kAddress:
    case TotalKind::kCpuTime:
    case TotalKind::kFrame:
    case TotalKind::kOperation: return 12;
    case TotalKind::kRow:
    case TotalKind::kIntegers:
    case TotalKind::kReals:
    case TotalKind::kState:
    case TotalKind::kUnmeasured:
    case TotalKind::kOverlap:
    case TotalKind::kMpiLife: return 16;
    default: return 15;
  }
}

double as_real(uint64_t bits) { return std::bit_cast<double>(bits); }

void add_all(Total& total, const Total& more) {
  if (total.key.kind == TotalKind::kIntegers) {
    if (more.count > 0)
      add_integers(total, static_cast<int64_t>(more.min), static_cast<int64_t>(more.max), more.sum,
                   more.first);
    total.second |= more.second;
  } else if (total.key.kind == TotalKind::kReals) {
    add_reals(total, as_real(more.min), as_real(more.max), as_real(more.sum));
  } else {
    total.sum += more.sum;
    total.min = std::min(total.min, more.min);
    total.max = std::max(total.max, more.max);
    total.first += more.first;
    total.second += more.second;
  }
  total.count += more.count;
}

}  // namespace

void add_reals(Total& total, double min, double max, double sum) {
  if (total.count == 0 || min < as_real(total.min)) total.min = std::bit_cast<uint64_t>(min);
  if (total.count == 0 || max > as_real(total.max)) total.max = std::bit_cast<uint64_t>(max);
  total.sum = std::bit_cast<uint64_t>(as_real(total.sum) + sum);
}

uint64_t value_of_text(std::span<const std::byte> text) { return format::hash(text) | 1; }

Table::Table(Arena& arena, uint32_t capacity)
    : capacity_(capacity),
      cells_(arena.take<uint32_t>(std::bit_ceil((capacity + kSpare + 1) * kCellsForEach))),
      totals_(arena.take<Total>(capacity + kSpare + 1)),
      texts_(arena.take<std::byte>(kTextBytes)),
      buckets_(arena, capacity) {}

void Table::place(uint32_t index) {
  size_t cell = hash_of(totals_[index].key) >> shift_;
  while (cells_[cell] != 0) cell = (cell + 1) & mask_;
  cells_[cell] = index;
}

uint32_t Table::append(const TotalKey& key) {
  if (end_ * kCellsForEach > mask_ + 1) {
    std::fill_n(cells_, mask_ + 1, 0);
    mask_ = mask_ * 2 + 1;
    --shift_;
    for (uint32_t index = 1; index < end_; ++index) place(index);
  }
  totals_[end_].key = key;
  totals_[end_].min = UINT64_MAX;
  place(end_);
  return end_++;
}

uint32_t Table::insert(TotalKey key) {
  uint32_t limit = capacity_ / 16 * share_for(key.kind);
  if (key.detail == format::kOtherDetail || key.kind == TotalKind::kFault) limit = capacity_ + kSpare;
  return end_ <= limit ? append(key) : 0;
}

// Only a damaged table has no room even for the other total. Entry 0 then takes what is added, and is never
// read.
uint32_t Table::index_of(const TotalKey& key) {
  if (const uint32_t index = try_index(key)) return index;
  const bool is_no_region = key.kind == TotalKind::kValue && key.detail == format::kOutsidePaths;
  return try_index({.kind = key.kind, .type = is_no_region ? 1U : 0U, .detail = format::kOtherDetail});
}

void Table::count(format::Fault fault) {
  ++of({.kind = TotalKind::kFault, .type = static_cast<uint32_t>(fault)}).count;
}

uint64_t Table::keep_text(std::span<const std::byte> text) {
  text = {text.begin(), std::ranges::find(text, std::byte{0})};
  const TotalKey key{.kind = TotalKind::kText, .value = value_of_text(text)};
  if (find(key) != 0) return key.value;
  return text_bytes_ + text.size() < kTextBytes && insert(key) != 0 && load_text(text) ? key.value : 0;
}

bool Table::load_text(std::span<const std::byte> text) {
  if (text_bytes_ + text.size() >= kTextBytes) return false;
  std::ranges::copy(text, texts_ + text_bytes_);
  text_bytes_ += text.size() + 1;
  return true;
}

void Table::absorb(Table& other) {
  other.for_each_text([this](std::span<const std::byte> text) { keep_text(text); });
  // Its cells are no longer needed, and there is one for each total.
  uint32_t* moved_to = other.cells_;
  moved_to[0] = 0;
  for (uint32_t index = 1; index < other.end_; ++index) {
    Total& total = other[index];
    TotalKey key = total.key;
    key.parent = moved_to[key.parent];
    if (key.kind == TotalKind::kText) continue;
    if (key.kind == TotalKind::kRow && key.type != static_cast<uint32_t>(format::RowKind::kVirtualThreads)) {
      key = {.kind = key.kind, .type = static_cast<uint32_t>(format::RowKind::kEndedThreads)};
      total.second = index == 1 ? 1 : 0;
    }
    uint32_t target = try_index(key);
    if (target == 0 && key.kind == TotalKind::kPath) {
      while (totals_[key.parent].key.parent != 0) key.parent = totals_[key.parent].key.parent;
      key.kind = TotalKind::kBeyond;
    }
    if (target == 0 && key.kind == TotalKind::kCpuTime) continue;
    if (target == 0) target = index_of(key);
    add_all(totals_[target], total);
    moved_to[index] = target;
  }
  for (const format::BucketCount& each : other.buckets_.all())
    buckets_.add({format::BucketCount::key_of(moved_to[each.total()], each.bucket()), each.count});
}

void Table::save(RecordSink& sink) const {
  for (const Total& total : std::span(totals_ + 1, end_ - 1))
    sink.add(format::Tag::kTotal, format::bytes_of(total));
  for_each_text([&](std::span<const std::byte> text) { sink.add(format::Tag::kMarkText, text); });
  buckets_.save(sink);
}

bool Table::load(const Total& total) {
  if (end_ > capacity_ + kSpare || total.key.parent >= end_) return false;
  totals_[append(total.key)] = total;
  return true;
}

}  // namespace extrae::fold
