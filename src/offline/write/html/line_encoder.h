// Encodes the lines at a level of detail, as page/trace.js decodes them. Its memory grows only with what it
// keeps.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/write/html/arrow_sample.h"
#include "offline/write/html/bytes.h"
#include "offline/write/html/detail.h"
#include "offline/write/html/lines.h"
#include "offline/write/html/names.h"
#include "offline/write/html/tally.h"
#include "offline/write/html/types.h"

namespace extrae::writers::html {

class LineEncoder final : public LineSink {
 public:
  // `counts` are of the same records.
  LineEncoder(const model::Header& header, const ItemCounts& counts, Budget budget, Types& types);

  void add_line(LinePlace place) override;
  void slice(uint32_t number, const Slice& slice) override;
  void sample(uint32_t number, uint64_t time, double value) override;
  void arrow(const model::Arrow& message) override { arrows_.add(message); }

  // Appends the names, the lines, the arrows and the level of detail.
  void finish(Bytes& bytes);

  const Detail& detail() const { return detail_; }
  uint64_t items() const { return items_; }
  // At most so many of them are there only to keep the longest slices apart.
  uint64_t items_beyond_budget() const { return 2 * longest_slices_; }
  uint64_t arrows() const { return arrows_.size(); }
  // Of the slices that it keeps with attributes, how many there was memory for, and how many went without.
  uint64_t described_slices() const { return described_slices_; }
  uint64_t bare_slices() const { return bare_slices_; }

 private:
  // The item that the next may join.
  struct Pending {
    uint64_t count = 0;
    uint64_t begin = 0;
    uint64_t end = 0;
    Tally names{};
    std::vector<model::Attribute> attributes{};  // of the first
    bool is_longest = false;                     // it stays alone, with its attributes
    double low = 0;
    double high = 0;
    double last = 0;
  };

  struct Line {
    LinePlace place;
    Shape shape;
    int level;
    PreviousItem last{};
    Pending pending{};
    uint64_t written_until = 0;
    uint64_t items = 0;
    Bytes bytes{};
  };

  Pending& extend(Line& line, uint64_t begin, uint64_t end);
  void write_pending(Line& line);
  void write_slice(Line& line);
  void write_summary(Line& line);

  const ItemCounts& counts_;
  Detail detail_;
  Types& types_;
  Names names_;
  ArrowSample arrows_;
  std::vector<Line> lines_;
  uint64_t items_ = 0;
  size_t attribute_bytes_ = 0;
  uint64_t described_slices_ = 0;
  uint64_t bare_slices_ = 0;
  uint64_t longest_slices_ = 0;
  uint64_t parts_ = 0;  // a slice has one, and a summary one for each of its names
};

}  // namespace extrae::writers::html
