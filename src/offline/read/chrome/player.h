// Plays the sorted items as records, and finds each slice a row on which it nests. Every play makes the same
// choices, so a first one tells which rows there are.
#pragma once

#include <queue>
#include <set>

#include "offline/model/open_slices.h"
#include "offline/read/chrome/contents.h"

namespace extrae::readers::chrome {

class Player {
 public:
  // `places` is null for the first play, whose locations mean nothing.
  Player(Contents& contents, const Threads::Places* places, model::Sink& sink);

  // Call it once.
  model::Repairs play(io::Progress& progress);

  const std::vector<FurtherRow>& further_rows() const { return further_rows_; }
  uint64_t arrows() const { return arrows_; }
  void report(io::Findings& findings) const;

 private:
  struct Open {
    int64_t end;
    uint64_t end_number;
    const model::Category* category;
  };

  struct Row {
    std::vector<Open> open;
    uint64_t key = 0;      // of the slices on a further row
    int64_t due = kNever;  // the latest that it added to `ends_`, if that is still there
  };

  using Due = std::pair<int64_t, uint32_t>;  // a time and a row

  void play(const Item& item);
  void begin(const Item& slice);
  std::optional<uint32_t> row_for(const Item& slice);
  bool fits(uint32_t row, const Item& slice);
  void end_innermost(uint32_t row);
  void end_until(int64_t last);
  std::set<uint32_t>& free_rows(FurtherRow kind) { return free_rows_[{kind.is_async, kind.owner}]; }

  model::Location location(uint32_t row) const { return {places_ != nullptr ? places_->of_rows[row] : row}; }
  uint64_t time(int64_t clock) const { return static_cast<uint64_t>(clock - contents_.first_time); }
  model::Region region(const Item& item) const {
    return {&contents_.definitions.category(item.definition), item.region};
  }
  model::Attributes attributes(const Item& item);

  Contents& contents_;
  const Threads::Places* places_;
  model::Sink& sink_;
  model::OpenSlices slices_;
  std::vector<Row> rows_;
  std::vector<FurtherRow> further_rows_;
  std::map<std::pair<bool, uint32_t>, std::set<uint32_t>> free_rows_;
  std::unordered_map<uint64_t, uint32_t> rows_by_key_;  // the latest further row, while it is in use
  std::priority_queue<Due, std::vector<Due>, std::greater<>> ends_;
  std::vector<model::Attribute> attributes_;
  size_t open_count_ = 0;
  uint64_t arrows_ = 0;
  uint64_t overlapping_ = 0;
  uint64_t without_row_ = 0;
};

}  // namespace extrae::readers::chrome
