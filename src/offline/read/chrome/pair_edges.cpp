#include <fmt/format.h>

#include <utility>

#include "offline/read/chrome/contents.h"

namespace extrae::readers::chrome {
namespace {

class Pairer {
 public:
  explicit Pairer(Contents& contents) : contents_(contents) {}

  void add(const Edge& edge) {
    if (std::exchange(key_, edge.key) != edge.key) finish_key();
    if (edge.kind == Kind::kBegin) {
      if (++open_count_ > kMostOpenSlices) refuse_open_slices(contents_);
      stacks_[contents_.threads.process_of(edge.thread)].push_back({edge});
    } else if (edge.kind == Kind::kEnd) {
      add_end(edge);
    } else {
      add_flow(edge);
    }
  }

  void finish_key() {
    for (auto& [process, stack] : stacks_) {
      for (Open& open : stack) {
        open.slice.end = kNever;
        open.slice.kind = Kind::kPairedSlice;
        put_out(open, kNever);
      }
    }
    stacks_.clear();
    open_count_ = 0;
    forget_flow();
  }

  uint64_t stray_ends = 0;
  uint64_t lone_flow_events = 0;

 private:
  using Kind = Item::Kind;

  struct Open {
    Item slice;
    // Slices of no length inside it, at its beginning. With its reach, they keep their order among its
    // others.
    std::vector<Item> moments{};
  };
  using Stack = std::vector<Open>;

  // The innermost with the end's name, or rend().
  static Stack::reverse_iterator beginning_of(const Edge& end, Stack& stack) {
    constexpr ptrdiff_t kMostSearched = 1000;
    const auto limit = stack.rbegin() + std::min(std::ssize(stack), kMostSearched);
    const auto has_name = [&](const Open& open) {
      return end.name_hash == 0 || open.slice.name_hash == end.name_hash;
    };
    const auto found = std::find_if(stack.rbegin(), limit, has_name);
    if (found == limit) return end.is_async ? stack.rend() : stack.rbegin();
    // Of those that began together, take the one just before it in the file: clang writes whole pairs.
    for (auto other = found; other != limit && other->slice.begin == found->slice.begin; ++other) {
      if (other->slice.number + 1 == end.number && has_name(*other)) return other;
    }
    return found;
  }

  // Processes may use one id each for itself, or hand a slice over.
  void add_end(const Edge& end) {
    auto entry = stacks_.find(contents_.threads.process_of(end.thread));
    if (entry == stacks_.end()) entry = stacks_.begin();
    if (entry == stacks_.end() || !close(end, entry->second)) {
      ++stray_ends;
    } else if (entry->second.empty()) {
      stacks_.erase(entry);
    }
  }

  bool close(const Edge& end, Stack& stack) {
    constexpr size_t kMostMoments = 1000;
    const auto found = beginning_of(end, stack);
    if (found == stack.rend()) return false;
    Open open = std::move(*found);
    stack.erase(std::next(found).base());
    --open_count_;
    Item& slice = open.slice;
    slice.end = end.begin;
    slice.end_number = end.number;
    slice.end_arguments = end.arguments;
    const bool is_moment = slice.end == slice.begin;
    const bool is_written_whole = slice.is_async && slice.number + 1 == end.number && !is_moment;
    slice.kind = is_written_whole ? Kind::kCompleteSlice : Kind::kPairedSlice;
    if (is_moment && (stack.empty() || stack.back().slice.begin < slice.begin)) {
      put_out(open, kNever);
    } else if (is_moment && stack.back().moments.size() + open.moments.size() < kMostMoments) {
      std::vector<Item>& moments = stack.back().moments;
      moments.insert(moments.end(), open.moments.begin(), open.moments.end());
      moments.push_back(slice);
    } else {
      put_out(open, slice.end);
    }
    return true;
  }

  void put_out(const Open& open, int64_t reach) {
    const auto add_item = [&](Item item) {
      item.reach = reach;
      if (item.is_async) item.key += contents_.threads.process_of(item.thread);
      contents_.items.add(item);
    };
    add_item(open.slice);
    std::ranges::for_each(open.moments, add_item);
  }

  void add_flow(const Edge& edge) {
    const bool goes_on = flow_ && flow_->kind != Kind::kFlowEnd && edge.kind != Kind::kFlowStart;
    // Within one time, the file may have them in any order.
    const bool is_reversed =
        flow_ && !is_flow_joined_ && flow_->begin == edge.begin && edge.kind < flow_->kind;
    if (goes_on || is_reversed) {
      Item arrow = is_reversed ? edge : *flow_;
      arrow.kind = Kind::kArrow;
      arrow.end = edge.begin;
      arrow.receiver = is_reversed ? flow_->thread : edge.thread;
      contents_.items.add(arrow);
    } else {
      forget_flow();
    }
    is_flow_joined_ = goes_on || is_reversed;
    if (!is_reversed) flow_ = edge;
  }

  void forget_flow() {
    if (std::exchange(flow_, {}) && !is_flow_joined_) ++lone_flow_events;
  }

  Contents& contents_;
  uint64_t key_ = 0;
  std::map<uint32_t, Stack> stacks_;  // by process; none is empty
  size_t open_count_ = 0;
  std::optional<Edge> flow_;  // its latest point
  bool is_flow_joined_ = false;
};

}  // namespace

void pair_edges(const Edges& edges, Contents& contents, io::Findings& findings) {
  Pairer pairer(contents);
  for (Edges::Reader reader(edges); reader.peek() != nullptr; reader.pop()) pairer.add(*reader.peek());
  pairer.finish_key();
  if (pairer.stray_ends > 0) {
    findings.warn(fmt::format("{}: left out {} with no beginning", contents.path,
                              io::counted(pairer.stray_ends, "end")));
  }
  if (pairer.lone_flow_events > 0) {
    findings.note(fmt::format("{}: left out {} with no other end", contents.path,
                              io::counted(pairer.lone_flow_events, "flow event")));
  }
}

void refuse_open_slices(const Contents& contents) {
  throw io::Error(
      fmt::format("{}: more than the limit of {} slices are open at once", contents.path, kMostOpenSlices));
}

}  // namespace extrae::readers::chrome
