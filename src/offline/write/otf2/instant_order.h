// OTF2's regions must nest. Slices that begin or end together nest in some order, but may not come in it, so
// they are gathered and sorted. Both passes do this, and the first learns which slices truly cross.
#pragma once

#include <vector>

#include "offline/model/records.h"
#include "offline/write/otf2/record.h"

namespace extrae::writers::otf2 {

class InstantOrder {
 public:
  struct Edge {
    uint32_t thread;
    bool is_end;
    model::Region region;
    uint64_t number;  // of the slice
    size_t first_attribute;
    size_t attribute_count;
    const model::Slice* innermost;  // on the thread, afterwards
    Unmeasured unmeasured = Unmeasured::kNo;
    const Edge* end = nullptr;  // of a beginning, if it is in this instant too
  };

  class Listener : public model::Sink {
    friend class InstantOrder;

    virtual void take(const Edge& /*edge*/, model::Attributes /*attributes*/) {}
    // For an end. The slices that began earlier and go on are `open` and those around it.
    virtual void leave_open(const Edge& /*edge*/, const model::Slice* /*open*/) {}
  };

  explicit InstantOrder(Listener& listener) : listener_(listener) {}

  // Call flush() before the first of a later time, and whenever it is full.
  void add_begin(const model::Slice& slice, model::Attributes attributes);
  void add_end(const model::Slice& slice, const model::End& end, model::Attributes attributes);
  bool is_full() const { return edges_.size() >= size_t{256} * 1024; }
  void flush();

 private:
  Edge& add(const model::Slice& slice, model::Attributes attributes);
  void take(const Edge& edge) {
    listener_.take(edge, model::Attributes(attributes_).subspan(edge.first_attribute, edge.attribute_count));
  }
  void end_empty_slices(uint64_t first_number);
  void flush_thread(std::span<Edge> edges);

  Listener& listener_;
  std::vector<Edge> edges_;
  std::vector<model::Attribute> attributes_;
  std::vector<Edge*> begins_;
  std::vector<const Edge*> ends_;          // of slices that began earlier
  std::vector<const Edge*> empty_slices_;  // the open ones of those that take no time
};

}  // namespace extrae::writers::otf2
