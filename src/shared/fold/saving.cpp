// A folder as records, and back. What is loaded may come from a damaged file.
#include "shared/fold/folder.h"
#include "shared/format/chunk_builder.h"

namespace extrae::fold {

using format::bytes_of;
using format::fields_of;
using format::Tag;

void Folder::save(RecordSink& sink) const {
  table_.save(sink);
  for (const Timeline& timeline : timelines_) {
    if (!timeline.is_used) continue;
    sink.add(Tag::kOpenTimeline, bytes_of(timeline.open));
    for (const Frame* frame : timeline.tops) {
      while (frame != nullptr && frame->below != nullptr) frame = frame->below;
      for (; frame != nullptr; frame = frame->above) sink.add(Tag::kOpenValue, bytes_of(frame->open));
    }
  }
  for (const format::OpenState& state : states_.held()) sink.add(Tag::kOpenState, bytes_of(state));
  for (const format::OpenCall& call : calls_.open()) sink.add(Tag::kOpenCall, bytes_of(call));
  if (timeline_ != nullptr) sink.add(Tag::kStanding, bytes_of(standing_));
}

bool Folder::load(const format::Record& record) {
  switch (record.tag) {
    case Tag::kTotal: {
      const auto total = fields_of<Total>(record);
      const bool is_track = total.key.kind == TotalKind::kRow &&
                            total.key.type == static_cast<uint32_t>(format::RowKind::kTrack);
      track_rows_ += is_track ? 1 : 0;
      return table_.load(total);
    }
    case Tag::kMarkText: return table_.load_text(record.rest);
    case Tag::kBuckets: return table_.buckets().load(record.rest, table_.end());
    case Tag::kOpenTimeline: {
      const auto open = fields_of<format::OpenTimeline>(record);
      if (open.row == 0 || open.row >= table_.end()) return false;
      timeline_ = &timelines_.timeline_for(open.kind, open.id);
      timeline_->open = open;
      return true;
    }
    case Tag::kOpenValue:
      return timeline_ != nullptr && values_.reopen(*timeline_, fields_of<format::OpenValue>(record));
    case Tag::kOpenState: states_.hold(fields_of<format::OpenState>(record)); return true;
    case Tag::kOpenCall: return calls_.reopen(fields_of<format::OpenCall>(record));
    case Tag::kStanding:
      standing_ = fields_of<format::Standing>(record);
      settle();
      return true;
    default: return false;
  }
}

}  // namespace extrae::fold
