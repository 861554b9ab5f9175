// Lists of the user's wildcards, which remember whether each has ever matched.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "offline/analyse/filter/choice.h"
#include "offline/model/definitions.h"

namespace extrae::filter {

class NamePatterns {
 public:
  explicit NamePatterns(const std::vector<std::string>& patterns);

  bool empty() const { return patterns_.empty(); }
  // A C++ function is also known without its parameters. With a `number`, patterns that are numbers or ranges
  // are held to that instead.
  bool match(const std::string& name, std::optional<uint64_t> number = std::nullopt);

  std::vector<std::string> unmatched() const;
  bool has_matched() const { return unmatched().size() < patterns_.size(); }

 private:
  struct Pattern {
    std::string text;
    bool has_matched = false;
  };

  std::vector<Pattern> patterns_;
};

enum class Listing : uint8_t { kNoList, kListed, kUnlisted, kExcluded };

inline bool is_chosen(Listing listing) { return listing == Listing::kNoList || listing == Listing::kListed; }

// What the user's lists of event types say about each definition.
class TypeLists {
 public:
  explicit TypeLists(const Choice& choice) : wanted_(choice.types), unwanted_(choice.excluded_types) {}

  Listing of(const model::Category& category) {
    return look_up(category.original != nullptr ? *category.original : category);
  }
  Listing of(const model::Key& key) { return look_up(key); }
  // The marks of lost records stay unless they are excluded.
  Listing of(const model::Metric& metric) {
    const Listing listing = look_up(metric);
    return listing == Listing::kUnlisted && metric.meaning == model::Metric::Meaning::kMissingRecords
               ? Listing::kNoList
               : listing;
  }

  const NamePatterns& wanted() const { return wanted_; }
  const NamePatterns& unwanted() const { return unwanted_; }

 private:
  Listing look_up(const model::Definition& definition) {
    if (wanted_.empty() && unwanted_.empty()) return Listing::kNoList;
    const auto [entry, is_new] = listings_.try_emplace(&definition, Listing::kNoList);
    if (!is_new) return entry->second;
    if (!wanted_.empty())
      entry->second = wanted_.match(definition.name, definition.id) ? Listing::kListed : Listing::kUnlisted;
    if (unwanted_.match(definition.name, definition.id)) entry->second = Listing::kExcluded;
    return entry->second;
  }

  NamePatterns wanted_;
  NamePatterns unwanted_;
  std::unordered_map<const model::Definition*, Listing> listings_;
};

}  // namespace extrae::filter
