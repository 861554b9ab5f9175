#include "offline/read/raw/replay/playback.h"

#include <algorithm>
#include <map>

namespace extrae::raw {

std::vector<StreamStart> stream_starts(const std::vector<Source>& sources) {
  std::vector<StreamStart> starts;
  for (const Source& source : sources) {
    for (const StreamIndex& stream : source.index.threads) {
      if (stream.chunks.empty()) continue;
      const uint64_t time =
          begins_with_run(source, stream) ? source.start : time_of(source, stream.first_ticks);
      starts.push_back({time, &source, &stream});
    }
  }
  std::ranges::stable_sort(starts, {}, &StreamStart::time);
  for (size_t index = 0; index < starts.size(); ++index) starts[index].order = index;
  std::ranges::reverse(starts);
  return starts;
}

void Playback::start_next_stream() {
  const StreamStart& start = starts_.back();
  auto player = std::make_unique<StreamPlayer>(replay_, *start.source, *start.stream);
  active_.push_back({player->time(), start.order, std::move(player)});
  std::ranges::push_heap(active_, Later());
  starts_.pop_back();
}

// The parent must have a child in the heap.
inline size_t Playback::earlier_child(size_t parent) const {
  const size_t left = 2 * parent + 1;
  return left + (left + 1 < active_.size() && Later()(active_[left], active_[left + 1]) ? 1 : 0);
}

// A stream often plays one record at a time, so the top of the heap sinks in place instead of being popped
// and pushed.
inline void Playback::play_earliest(uint64_t last) {
  ActiveStream& top = active_.front();
  if (active_.size() > 1) {
    const ActiveStream& second = active_[earlier_child(0)];
    last = std::min(last, second.time - (top.order < second.order ? 0 : 1));
  }
  if (!top.player->play_until(last)) {
    std::ranges::pop_heap(active_, Later());
    active_.pop_back();
    return;
  }
  top.time = top.player->time();
  for (size_t place = 0; 2 * place + 1 < active_.size();) {
    ActiveStream& stream = active_[place];
    place = earlier_child(place);
    if (!Later()(stream, active_[place])) break;
    std::swap(stream.time, active_[place].time);
    std::swap(stream.order, active_[place].order);
    stream.player.swap(active_[place].player);
  }
}

void Playback::play_until(uint64_t last) {
  while (!active_.empty() || !starts_.empty()) {
    const uint64_t next_start = starts_.empty() ? UINT64_MAX : starts_.back().time;
    const uint64_t next_record = active_.empty() ? UINT64_MAX : active_.front().time;
    if (std::min(next_start, next_record) > last) return;
    if (next_start <= next_record) {
      start_next_stream();
    } else {
      play_earliest(std::min(last, next_start - 1));
    }
  }
}

// The streams of one task share virtual threads, so they must still be played in order of time.
void Playback::skip_until(uint64_t last) {
  std::map<uint32_t, std::vector<StreamStart>> by_task;
  for (const StreamStart& start : starts_) {
    if (start.time <= last) by_task[start.source->task].push_back(start);
  }
  std::erase_if(starts_, [last](const StreamStart& start) { return start.time <= last; });
  replay_.surveyed_records.hold();
  for (auto& [task, starts] : by_task) {
    Playback alone(replay_, std::move(starts));
    alone.play_until(last);
    std::ranges::move(alone.active_, std::back_inserter(active_));
  }
  std::ranges::make_heap(active_, Later());
  replay_.surveyed_records.release();
  replay_.surveyed_records.emit_before(last);
}

}  // namespace extrae::raw
