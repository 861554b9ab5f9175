// Encodes the lanes at a level of detail, as page/trace.js decodes them. Its memory grows only with what it
// keeps.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/write/html/arrow_sample.h"
#include "offline/write/html/bytes.h"
#include "offline/write/html/detail.h"
#include "offline/write/html/lanes.h"
#include "offline/write/html/names.h"
#include "offline/write/html/styles.h"
#include "offline/write/html/tally.h"

namespace extrae::writers::html {

class LaneEncoder final : public LaneSink {
 public:
  // The census is of the same records.
  LaneEncoder(const model::Header& header, const Census& census, Budget budget, Styles& styles);

  void add_lane(LanePlace place) override;
  void slice(uint32_t number, const Slice& slice) override;
  void sample(uint32_t number, uint64_t time, double value) override;
  void arrow(const model::Arrow& message) override { arrows_.add(message); }

  // Appends the names, the lanes and the arrows.
  void finish(Bytes& bytes);

  const Detail& detail() const { return detail_; }
  uint64_t items() const { return items_; }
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
    double low = 0;
    double high = 0;
    double last = 0;
  };

  struct Lane {
    LanePlace place;
    Shape shape;
    int level;
    Neighbour last{};
    Pending pending{};
    uint64_t written_until = 0;
    uint64_t items = 0;
    Bytes bytes{};
  };

  Pending& extend(Lane& lane, uint64_t begin, uint64_t end);
  void write_pending(Lane& lane);
  void write_slice(Lane& lane);
  void write_summary(Lane& lane);

  const Census& census_;
  Detail detail_;
  Styles& styles_;
  Names names_;
  ArrowSample arrows_;
  std::vector<Lane> lanes_;
  uint64_t items_ = 0;
  size_t attribute_bytes_ = 0;
  uint64_t described_slices_ = 0;
  uint64_t bare_slices_ = 0;
  uint64_t parts_ = 0;  // a slice has one, and a summary one for each of its names
};

}  // namespace extrae::writers::html
