#include "offline/write/otf2/instant_order.h"

#include <algorithm>
#include <utility>

namespace extrae::writers::otf2 {

// Filled in place: copying an edge that was just stored field by field stalls the processor.
InstantOrder::Edge& InstantOrder::add(const model::Slice& slice, model::Attributes attributes) {
  Edge& edge = edges_.emplace_back();
  edge.thread = slice.location.thread;
  edge.region = slice.region;
  edge.number = slice.number;
  edge.first_attribute = attributes_.size();
  edge.attribute_count = attributes.size();
  if (!attributes.empty()) attributes_.insert(attributes_.end(), attributes.begin(), attributes.end());
  return edge;
}

void InstantOrder::add_begin(const model::Slice& slice, model::Attributes attributes) {
  add(slice, attributes).innermost = &slice;
}

void InstantOrder::add_end(const model::Slice& slice, const model::End& end, model::Attributes attributes) {
  Edge& edge = add(slice, attributes);
  edge.is_end = true;
  edge.innermost = end.innermost;
  if (!end.is_measured) edge.unmeasured = Unmeasured::kLacksAnEnd;
  if (end.cause == model::End::Cause::kEndOfTrace) edge.unmeasured = Unmeasured::kOpenAtEndOfTrace;
}

void InstantOrder::flush() {
  if (edges_.size() == 1) [[likely]] {
    take(edges_.front());
    if (edges_.front().is_end) listener_.leave_open(edges_.front(), edges_.front().innermost);
  } else {
    if (!std::ranges::is_sorted(edges_, {}, &Edge::thread))
      std::ranges::stable_sort(edges_, {}, &Edge::thread);
    for (auto first = edges_.begin(); first != edges_.end();) {
      const auto last = std::ranges::upper_bound(first, edges_.end(), first->thread, {}, &Edge::thread);
      flush_thread({std::exchange(first, last), last});
    }
  }
  edges_.clear();
  attributes_.clear();
}

void InstantOrder::end_empty_slices(uint64_t first_number) {
  for (; !empty_slices_.empty() && empty_slices_.back()->number >= first_number; empty_slices_.pop_back())
    take(*empty_slices_.back()->end);
}

// A slice that began earlier ends before any around it does, and before one begins that goes on.
void InstantOrder::flush_thread(std::span<Edge> edges) {
  begins_.clear();
  ends_.clear();
  for (Edge& edge : edges) {
    if (!edge.is_end) {
      begins_.push_back(&edge);
    } else if (const auto begin = std::ranges::lower_bound(begins_, edge.number, {}, &Edge::number);
               begin != begins_.end() && (*begin)->number == edge.number) {
      (*begin)->end = edge.end = &edge;
    } else {
      ends_.push_back(&edge);
    }
  }
  std::ranges::sort(ends_, {}, &Edge::number);

  const model::Slice* open = edges.back().innermost;
  while (open != nullptr && !begins_.empty() && open->number >= begins_.front()->number) open = open->outer;
  for (const Edge* end : ends_) listener_.leave_open(*end, open);

  for (const Edge& edge : edges) {
    if (edge.end == nullptr) {
      end_empty_slices(0);
      for (; !ends_.empty() && (!edge.is_end || ends_.back()->number >= edge.number); ends_.pop_back())
        take(*ends_.back());
    } else if (edge.is_end) {
      end_empty_slices(edge.number);
    } else {
      empty_slices_.push_back(&edge);
    }
    if (!edge.is_end) take(edge);
  }
}

}  // namespace extrae::writers::otf2
