// The names of events, and the names and labels of their annotations. Each is written at its first use, and
// is a small number from then on.
#pragma once

#include <unordered_map>

#include "offline/io/output_file.h"
#include "offline/model/bounded_map.h"
#include "offline/model/trace.h"

namespace extrae::writers::perfetto {

// Names that are always defined. Those of events and of annotations are numbered apart.
enum EventName : uint32_t { kSendName = 1, kReceiveName, kFlowBeginName, kFlowEndName };
enum AnnotationName : uint32_t { kSizeName = 1, kTagName };

struct NameId {
  uint32_t number = 0;
  bool has_source = false;  // under the same number
};

// The table starts afresh when it is full, since there may be as many regions or labels as slices. So ask for
// an event's name before its keys and labels, and use them before the next name.
class NameTable {
 public:
  NameTable(const model::Header& header, io::OutputFile& file) : header_(header), file_(file) { clear(); }

  // A region, or a state, which has no definition.
  NameId of_event(const model::Label& name) {
    const uint32_t known = events_.find(name);
    return known != model::kOther && !is_full() ? events_[known] : add_event(name);
  }
  uint32_t of_key(const model::Key& key);
  uint32_t of_label(const model::Label& label);

 private:
  static constexpr size_t kMostNames = 65536;

  bool is_full() const { return last_number_ > kMostNames + keys_.size(); }
  void clear();
  NameId add_event(const model::Label& name);
  NameId add(uint32_t table, std::string_view text, const model::SourceLine* source = nullptr);

  const model::Header& header_;
  io::OutputFile& file_;
  model::BoundedMap<model::Label, NameId> events_{SIZE_MAX};
  std::unordered_map<model::Label, uint32_t, model::Label::Hash> labels_;
  std::unordered_map<const model::Key*, uint32_t> keys_;
  uint32_t last_number_ = 0;
};

}  // namespace extrae::writers::perfetto
