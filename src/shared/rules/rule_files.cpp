#include "shared/rules/rule_files.h"

#include <cstdlib>
#include <cstring>

namespace extrae::rules {
namespace {

using platform::parse_number;

// "3" or "1 - 3". A single number leaves `first` as it is.
bool parse_range(std::string_view text, uint64_t& first, uint64_t& last) {
  if (text.find('-') != std::string_view::npos && !parse_number(take_until(text, '-'), first)) return false;
  return parse_number(trimmed(text), last) && first <= last;
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  return take_until(text, ' ');
}

void prepend(const Pattern*& list, std::string_view text, Pattern pattern, TextFile& file, Arena& arena) {
  auto* added = arena.create<Pattern>();
  pattern.text = arena.copy(text);
  pattern.next = list;
  if (added == nullptr || pattern.text == nullptr) {
    file.fail({"there is no memory for it"});
    return;
  }
  *added = pattern;
  list = added;
}

class ScorePReader {
 public:
  ScorePReader(TextFile& file, Arena& arena, Rules& rules) : file_(file), arena_(arena), rules_(rules) {}

  void read() {
    while (file_.next_line()) {
      for (std::string_view rest = file_.line(); !rest.empty();) take(take_word(rest));
    }
    if (block_ != nullptr) file_.fail({end_of_block(), " is missing"});
  }

 private:
  std::string_view end_of_block() const {
    return block_ == &rules_.files ? "SCOREP_FILE_NAMES_END" : "SCOREP_REGION_NAMES_END";
  }

  void begin_block(std::string_view word) {
    if (word == "SCOREP_REGION_NAMES_BEGIN") block_ = &rules_.regions;
    if (word == "SCOREP_FILE_NAMES_BEGIN") block_ = &rules_.files;
    if (block_ == nullptr)
      file_.fail({"expected SCOREP_REGION_NAMES_BEGIN or SCOREP_FILE_NAMES_BEGIN, not '", word, "'"});
    has_verb_ = false;
    manner_ = {};
  }

  void take(std::string_view word) {
    if (block_ == nullptr) {
      begin_block(word);
    } else if (word == end_of_block()) {
      block_ = nullptr;
    } else if (word.starts_with("SCOREP_REGION_NAMES_") || word.starts_with("SCOREP_FILE_NAMES_")) {
      file_.fail({"expected ", end_of_block(), ", not '", word, "'"});
    } else if (word == "INCLUDE" || word == "EXCLUDE") {
      manner_.includes = word == "INCLUDE";
      has_verb_ = true;
    } else if (word == "MANGLED" || word == "DEMANGLED") {
      manner_.is_mangled = word == "MANGLED";
    } else if (has_verb_) {
      prepend(*block_, word, manner_, file_, arena_);
    } else {
      file_.fail({"expected INCLUDE or EXCLUDE, not '", word, "'"});
    }
  }

  TextFile& file_;
  Arena& arena_;
  Rules& rules_;
  const Pattern** block_ = nullptr;
  bool has_verb_ = false;
  Pattern manner_;
};

class VampirTraceReader {
 public:
  VampirTraceReader(TextFile& file, uint64_t rank, Arena& arena, Rules& rules)
      : file_(file), rank_(rank), arena_(arena), rules_(rules) {}

  void read() {
    while (file_.next_line()) {
      const std::string_view line = file_.line();
      const size_t dashes = std::min(line.rfind("--"), line.size());  // the last, for operator--
      const std::string_view subject(line.data(), dashes);
      std::string_view rest = line;
      rest.remove_prefix(std::min(dashes + 2, line.size()));
      if (line.starts_with('@')) {
        read_ranks({subject.data() + 1, subject.size() - 1}, trimmed(rest));
      } else if (dashes == line.size() || dashes == 0) {
        file_.fail({"expected 'NAMES -- LIMIT' as in VampirTrace, or a SCOREP_REGION_NAMES_BEGIN block"});
      } else {
        read_rule(subject, rest);
      }
    }
  }

 private:
  void read_ranks(std::string_view ranges, std::string_view action) {
    is_for_this_rank_ = false;
    rules_.depends_on_rank = true;
    if (trimmed(ranges).empty()) file_.fail({"expected ranks after @, such as 0 - 3, 8"});
    while (!ranges.empty()) {
      const std::string_view range = take_until(ranges, ',');
      uint64_t first = 0;
      uint64_t last = 0;
      if (!parse_range(range, first, last))
        file_.fail({"'", range, "' is not a rank or a range such as 0 - 3"});
      if (range.find('-') == std::string_view::npos) first = last;
      is_for_this_rank_ = is_for_this_rank_ || (rank_ >= first && rank_ <= last);
    }
    if (action.empty()) return;
    if (action != "OFF") file_.fail({"expected OFF, not '", action, "'"});
    rules_.excludes_all = rules_.excludes_all || is_for_this_rank_;
  }

  void read_flag(std::string_view word, CallRule& rule) {
    if (word.starts_with("S:")) {
      word.remove_prefix(2);
      if (!parse_range(word, rule.least_depth, rule.most_depth)) file_.fail({"expected S:MAX or S:MIN-MAX"});
      rules_.needs_all_frames = true;
    } else if (word == "R") {
      rule.drops_callees = true;
    } else if (word == "G") {
      rule.subject = CallRule::Subject::kGroups;
    } else if (word == "C") {
      rule.subject = CallRule::Subject::kPath;
      rule.drops_callees = rules_.needs_all_frames = true;
    } else {
      file_.fail({"expected S:, R, G or C, not '", word, "'"});
    }
  }

  void read_rule(std::string_view names, std::string_view terms) {
    CallRule rule;
    const std::string_view limit = take_word(terms);
    if (!parse_number(limit, rule.limit) || rule.limit < CallRule::kNoLimit)
      file_.fail({"the limit is a number of calls, or -1 for all, not '", limit, "'"});
    while (!terms.empty()) read_flag(take_word(terms), rule);
    while (!names.empty()) {
      const std::string_view name = take_until(names, ';');
      if (!name.empty()) prepend(rule.patterns, name, {}, file_, arena_);
    }
    auto* added = arena_.create<CallRule>();
    if (rule.patterns == nullptr) file_.fail({"the rule has no names"});
    if (added == nullptr) file_.fail({"there is no memory for it"});
    if (added == nullptr || file_.has_failed() || !is_for_this_rank_) return;
    *added = rule;
    while (*last_ != nullptr) last_ = &(*last_)->next;
    *last_ = added;
  }

  TextFile& file_;
  uint64_t rank_;
  Arena& arena_;
  Rules& rules_;
  CallRule** last_ = &rules_.calls;
  bool is_for_this_rank_ = true;
};

}  // namespace

void read_function_list(TextFile& file, Arena& arena, Rules& rules) {
  while (file.next_line()) {
    std::string_view name = file.line();
    std::string_view digits = file.comment();
    // As in Java's Cart#total. An address that follows without a blank begins with a digit.
    if (digits.begin() == name.end() + 1 && !digits.empty() && (digits[0] < '0' || digits[0] > '9'))
      name = {name.begin(), take_until(digits, '#').end()};
    const bool has_prefix = digits.starts_with("0x") || digits.starts_with("0X");
    digits.remove_prefix(has_prefix ? 2 : 0);
    uint64_t address = 0;
    if (!parse_number(take_word(digits), address, 16)) {
      address = 0;  // a remark
      if (has_prefix) file.fail({"'", file.comment(), "' is not a hexadecimal address"});
    }
    prepend(rules.listed, name, {.address = address}, file, arena);
  }
  if (rules.listed == nullptr) file.fail({"it lists no function"});
  rules.has_list = true;
}

const char* read_function_names(TextFile& file, Arena& arena) {
  Rules rules;
  read_function_list(file, arena, rules);
  size_t size = 0;
  for (const Pattern* entry = rules.listed; entry != nullptr; entry = entry->next)
    size += std::strlen(entry->text) + 1;
  auto* const names = static_cast<char*>(arena.allocate(size + 1));
  if (names == nullptr) file.fail({"there is no memory for it"});
  if (names == nullptr || file.has_failed()) return nullptr;
  // The list has the last one first.
  for (const Pattern* entry = rules.listed; entry != nullptr; entry = entry->next) {
    size -= std::strlen(entry->text) + 1;
    *stpcpy(names + size, entry->text) = '\n';
  }
  return names;
}

void read_filter(TextFile& file, uint64_t rank, Arena& arena, Rules& rules) {
  file.rewind();
  const bool is_score_p = file.next_line() && file.line().starts_with("SCOREP_") &&
                          file.line().find("--") == std::string_view::npos;
  file.rewind();
  if (is_score_p) {
    ScorePReader(file, arena, rules).read();
  } else {
    VampirTraceReader(file, rank, arena, rules).read();
  }
}

uint64_t own_rank() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* value = secure_getenv(variable)) return std::strtoull(value, nullptr, 10);
  }
  return 0;
}

}  // namespace extrae::rules
