#include "merge/marks.h"

#include "format/catalogue.h"

namespace extrae::merge {

int64_t Marks::value_for(std::string_view text) {
  if (const auto known = values_.find(text); known != values_.end()) return known->second;
  if (std::ssize(values_) == kMostTexts || bytes_ >= kMostMebibytes * 1024 * 1024) {
    has_refused_ = true;
    return kTextNotKept;
  }
  bytes_ += text.size();
  return values_.emplace(text, std::ssize(values_) + 1).first->second;
}

void Marks::add_labels(Labels& labels) const {
  if (values_.empty()) return;
  labels.name_type(format::kMarkType, "Mark");
  labels.type(format::kMarkType).is_instant = true;
  labels.type(format::kMarkType).has_literal_labels = true;
  for (const auto& [text, value] : values_)
    labels.name_value(format::kMarkType, value, text.empty() ? "(no text)" : text);
  if (has_refused_) labels.name_value(format::kMarkType, kTextNotKept, "(text not kept)");
}

}  // namespace extrae::merge
