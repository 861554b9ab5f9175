#include "offline/read/raw/replay/playback.h"

#include <algorithm>
#include <map>

namespace extrae::raw {

std::vector<Entrance> order_of_entrance(const std::vector<Source>& sources) {
  std::vector<Entrance> entrances;
  for (const Source& source : sources) {
    for (const StreamIndex& stream : source.index.threads) {
      if (!stream.chunks.empty())
        entrances.push_back({time_of(source, stream.first_ticks), &source, &stream});
    }
  }
  std::ranges::stable_sort(entrances, {}, &Entrance::time);
  for (size_t index = 0; index < entrances.size(); ++index) entrances[index].order = index;
  std::ranges::reverse(entrances);
  return entrances;
}

void Playback::admit() {
  const Entrance& entrance = entrances_.back();
  auto player = std::make_unique<StreamPlayer>(stage_, *entrance.source, *entrance.stream);
  turns_.push_back({player->time(), entrance.order, std::move(player)});
  std::ranges::push_heap(turns_, Later());
  entrances_.pop_back();
}

// There must be one.
inline size_t Playback::earlier_child(size_t parent) const {
  const size_t left = 2 * parent + 1;
  return left + (left + 1 < turns_.size() && Later()(turns_[left], turns_[left + 1]) ? 1 : 0);
}

// A turn is often one record, so the top of the heap sinks in place instead of being popped and pushed.
inline void Playback::take_turn(uint64_t last) {
  Turn& top = turns_.front();
  if (turns_.size() > 1) {
    const Turn& rival = turns_[earlier_child(0)];
    last = std::min(last, rival.time - (top.order < rival.order ? 0 : 1));
  }
  if (!top.player->play_until(last)) {
    std::ranges::pop_heap(turns_, Later());
    turns_.pop_back();
    return;
  }
  top.time = top.player->time();
  for (size_t place = 0; 2 * place + 1 < turns_.size();) {
    Turn& turn = turns_[place];
    place = earlier_child(place);
    if (!Later()(turn, turns_[place])) break;
    std::swap(turn.time, turns_[place].time);
    std::swap(turn.order, turns_[place].order);
    turn.player.swap(turns_[place].player);
  }
}

void Playback::play_until(uint64_t last) {
  while (!turns_.empty() || !entrances_.empty()) {
    const uint64_t next_entrance = entrances_.empty() ? UINT64_MAX : entrances_.back().time;
    const uint64_t next_turn = turns_.empty() ? UINT64_MAX : turns_.front().time;
    if (std::min(next_entrance, next_turn) > last) return;
    if (next_entrance <= next_turn) {
      admit();
    } else {
      take_turn(std::min(last, next_entrance - 1));
    }
  }
}

// The streams of one task share virtual threads, so they must still take turns.
void Playback::skip_until(uint64_t last) {
  std::map<uint32_t, std::vector<Entrance>> by_task;
  for (const Entrance& entrance : entrances_) {
    if (entrance.time <= last) by_task[entrance.source->task].push_back(entrance);
  }
  std::erase_if(entrances_, [last](const Entrance& entrance) { return entrance.time <= last; });
  stage_.side_records.hold();
  for (auto& [task, entrances] : by_task) {
    Playback alone(stage_, std::move(entrances));
    alone.play_until(last);
    std::ranges::move(alone.turns_, std::back_inserter(turns_));
  }
  std::ranges::make_heap(turns_, Later());
  stage_.side_records.release();
  stage_.side_records.emit_before(last);
}

}  // namespace extrae::raw
