#include "offline/read/paraver/late_records.h"

#include <algorithm>
#include <span>

namespace extrae::readers::paraver {

void LateRecords::add(const Record& record) {
  if (record.kind == LineKind::kState) {
    sorter_.add({record.time, sorter_.size(), record.state});
  } else if (record.kind == LineKind::kMessage) {
    sorter_.add({record.time, sorter_.size(), record.message});
  } else {
    for (std::span<const classic::Event> rest = record.events; !rest.empty();) {
      SomeEvents some{};
      some.location = record.location;
      some.count = static_cast<uint32_t>(std::min(rest.size(), some.events.size()));
      std::ranges::copy(rest.first(some.count), some.events.begin());
      rest = rest.subspan(some.count);
      some.ends_line = rest.empty();
      sorter_.add({record.time, sorter_.size(), some});
    }
  }
}

void LateRecords::Player::play_before(uint64_t time) {
  for (const Item* item = reader_.peek(); item != nullptr && item->time < time; item = reader_.peek()) {
    if (const auto* state = std::get_if<model::State>(&item->content)) {
      sink_.state(*state);
    } else if (const auto* message = std::get_if<model::Arrow>(&item->content)) {
      sink_.arrow(*message);
    } else {
      const auto& some = std::get<SomeEvents>(item->content);
      line_.insert(line_.end(), some.events.begin(), some.events.begin() + some.count);
      if (some.ends_line) {
        sink_.events(some.location, item->time, line_);
        line_.clear();
      }
    }
    reader_.pop();
  }
}

}  // namespace extrae::readers::paraver
