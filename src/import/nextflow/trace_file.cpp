#include "import/nextflow/trace_file.h"

#include <algorithm>
#include <vector>

#include "import/nextflow/columns.h"
#include "import/nextflow/file_text.h"
#include "io/text.h"

namespace extrae::importers::nextflow {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct Heading {
  std::string separator;
  std::vector<Column> columns;
  size_t known = 0;
  std::string_view line;
  std::string_view body;
  size_t line_number = 0;
};

Heading split_heading(std::string_view line, std::string_view separator) {
  constexpr size_t kMostColumns = 256;
  Heading heading;
  heading.separator = separator;
  heading.line = line;
  for (size_t at = 0; at <= line.size();) {
    if (heading.columns.size() == kMostColumns) return {};
    const size_t end = std::min(line.find(separator, at), line.size());
    std::string name(line.substr(at, end - at));
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '#'; });
    heading.columns.push_back(column_named(name));
    if (!heading.columns.back().name.empty()) ++heading.known;
    at = end + separator.size();
  }
  return heading;
}

// trace.sep may be any text: it is what stands between the first two names.
std::string_view first_gap(std::string_view line) {
  constexpr std::string_view kOfNames = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_%\"";
  line.remove_prefix(std::min(line.find_first_not_of(kOfNames), line.size()));
  return line.substr(0, line.find_first_of(kOfNames));
}

// A title may come first. Names such as "name" and "time" head many other tables, so most must be Nextflow's.
std::optional<Heading> find_heading(std::string_view text) {
  constexpr size_t kMostTitleLines = 20;
  for (size_t number = 1; number <= kMostTitleLines && !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    Heading best;
    for (const std::string_view separator :
         std::to_array<std::string_view>({"\t", ",", ";", first_gap(line)})) {
      if (separator.empty()) continue;
      Heading heading = split_heading(line, separator);
      if (heading.known > best.known) best = std::move(heading);
    }
    if (best.known < 2 || (best.known < 5 && best.known * 2 <= best.columns.size())) continue;
    best.body = text;
    best.line_number = number;
    return best;
  }
  return std::nullopt;
}

// Finds the values of one row by trying the possible ends of each in turn.
class RowMatcher {
 public:
  RowMatcher(const Heading& heading, const std::string& path)
      : columns_(heading.columns),
        separator_(heading.separator),
        text_(heading.body),
        path_(path),
        values_(columns_.size()),
        effort_left_(text_.size() * 256 + 50'000'000) {
    const auto lines = std::ranges::find(columns_, Kind::kLines, &Column::kind);
    const auto is_telling = [](const Column& column) { return column.kind >= Kind::kHash; };
    if (std::any_of(columns_.begin(), lines, is_telling)) leading_columns_ = lines - columns_.begin();
  }

  // Where the row that begins at `at` ends, or kNowhere. Unless `is_strict`, each value is one piece of any
  // form.
  size_t match(size_t at, bool is_strict) {
    is_strict_ = is_strict;
    return match_from(0, at);
  }

  const std::vector<std::string>& values() const { return values_; }

  // Whether the columns before the first multi-line one are there.
  bool begins_row(size_t at) {
    for (size_t column = 0; column < leading_columns_; ++column) {
      const size_t end = piece_end(at);
      if (ends_line(end) || !fits(columns_[column], text_.substr(at, end - at))) return false;
      at = end + separator_.size();
    }
    return leading_columns_ > 0;
  }

 private:
  bool ends_line(size_t at) const { return at == text_.size() || text_[at] == '\n'; }
  bool separates(size_t at) const { return text_.substr(at).starts_with(separator_); }

  void spend(size_t effort) {
    if (effort > effort_left_) {
      throw io::Error(path_ + ": too many values hold the separator to tell the columns apart; " +
                      "use a trace.sep that no value has");
    }
    effort_left_ -= effort;
  }

  size_t piece_end(size_t at) {
    size_t end = at;
    while (!ends_line(end) && (text_[end] != separator_.front() || !separates(end))) ++end;
    spend(end - at + 16);
    return end;
  }

  // NOLINTBEGIN(misc-no-recursion): one level for each column, of which there are at most 256

  // The columns after `column`, whose value ends at `end`. Spreadsheets pad rows with separators.
  size_t match_rest(size_t column, size_t end) {
    if (column + 1 < columns_.size())
      return ends_line(end) ? kNowhere : match_from(column + 1, end + separator_.size());
    for (; separates(end); end += separator_.size()) spend(1);
    return ends_line(end) ? end : kNowhere;
  }

  size_t match_value(size_t column, size_t at, size_t end) {
    const std::string_view value = text_.substr(at, end - at);
    if (is_strict_ && !fits(columns_[column], value)) return kNowhere;
    const size_t row_end = match_rest(column, end);
    if (row_end != kNowhere) values_[column] = value;
    return row_end;
  }

  size_t match_quoted(size_t column, size_t at) {
    std::string value;
    size_t end = at + 1;
    for (; end < text_.size(); ++end) {
      if (text_[end] == '"') {
        ++end;
        if (!text_.substr(end).starts_with('"')) break;
      }
      value += text_[end];
    }
    spend(end - at);
    if (!ends_line(end) && !separates(end)) return kNowhere;
    if (is_strict_ && !fits(columns_[column], value)) return kNowhere;
    const size_t row_end = match_rest(column, end);
    if (row_end != kNowhere) values_[column] = std::move(value);
    return row_end;
  }

  // The shortest text that lets the rest match.
  size_t match_text(size_t column, size_t at) {
    for (size_t end = piece_end(at);;) {
      if (const size_t row_end = match_value(column, at, end); row_end != kNowhere) return row_end;
      if (!ends_line(end)) {
        end = piece_end(end + separator_.size());
      } else if (columns_[column].kind != Kind::kLines || end == text_.size() || begins_row(end + 1)) {
        return kNowhere;
      } else {
        end = piece_end(end + 1);
      }
    }
  }

  // The separator may be a decimal comma, or the space in "1h 2m". The longest reading that ends in a unit
  // goes first; "0,5 MB" is two values, since the engine would write 512 KB.
  size_t match_quantity(size_t column, size_t at) {
    std::array<size_t, 4> ends{piece_end(at)};
    size_t count = 1;
    const bool may_go_on = separator_ == " " || separator_ == ":" ||
                           (separator_ == "," && (columns_[column].kind == Kind::kPercent ||
                                                  text_.substr(at, ends[0] - at) != "0"));
    for (; may_go_on && count < ends.size() && !ends_line(ends[count - 1]); ++count)
      ends[count] = piece_end(ends[count - 1] + separator_.size());
    for (const bool wants_unit : {true, false}) {
      for (size_t tried = 0; tried < count; ++tried) {
        const size_t end = ends[wants_unit ? count - 1 - tried : tried];
        const bool has_unit = end > at && (text_[end - 1] == '%' || text_[end - 1] >= 'A');
        if (has_unit != wants_unit) continue;
        if (const size_t row_end = match_value(column, at, end); row_end != kNowhere) return row_end;
      }
    }
    return kNowhere;
  }

  size_t match_from(size_t column, size_t at) {
    if (text_.substr(at).starts_with('"')) {
      if (const size_t row_end = match_quoted(column, at); row_end != kNowhere) return row_end;
    }
    const Kind kind = columns_[column].kind;
    const bool may_hold_separator = kind == Kind::kLines || (kind == Kind::kText && separator_ != "\t");
    if (may_hold_separator && (is_strict_ || kind == Kind::kLines)) return match_text(column, at);
    if (is_strict_ && kind >= Kind::kMoment) return match_quantity(column, at);
    return match_value(column, at, piece_end(at));
  }

  // NOLINTEND(misc-no-recursion)

  const std::vector<Column>& columns_;
  std::string_view separator_;
  std::string_view text_;
  const std::string& path_;
  std::vector<std::string> values_;
  size_t effort_left_;
  size_t leading_columns_ = 0;
  bool is_strict_ = true;
};

bool has_column(const Heading& heading, std::string_view name) {
  return std::ranges::count(heading.columns, name, &Column::name) > 0;
}

void require_times(const Heading& heading, const std::string& path) {
  const auto count = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count_if(names, [&](std::string_view name) { return has_column(heading, name); });
  };
  const auto moments = count({"submit", "start", "complete"});
  const auto lengths = count({"duration", "realtime"});
  if (moments > 0 && (lengths > 0 || (moments > 1 && has_column(heading, "complete")))) return;
  throw io::Error(path + " is a Nextflow trace file that does not say when its tasks ran; " +
                  "add submit, start and complete to trace.fields in nextflow.config");
}

}  // namespace

bool is_trace_file(std::string_view text) { return find_heading(text).has_value(); }

void read_trace_file(std::string_view text, Run& run, io::Findings& findings) {
  const std::optional<Heading> heading = find_heading(text);
  if (!heading) throw io::Error(run.path + " has no line that names Nextflow's columns");
  require_times(*heading, run.path);
  run.has_start_column = has_column(*heading, "start");
  const std::string_view body = heading->body;
  const std::string blanks = heading->separator + " \t\"";
  const bool ends_in_lines = heading->columns.back().kind == Kind::kLines;
  RowMatcher matcher(*heading, run.path);
  Flaws flaws;
  for (size_t at = 0, number = heading->line_number + 1; at < body.size();) {
    size_t end = std::min(body.find('\n', at), body.size());
    const std::string_view line = body.substr(at, end - at);
    if (line.find_first_not_of(blanks) != kNowhere && line != heading->line) {
      size_t row_end = matcher.match(at, true);
      const bool continues = ends_in_lines && !run.tasks.empty() && !matcher.begins_row(at);
      if (row_end == kNowhere && !continues) row_end = matcher.match(at, false);
      if (row_end != kNowhere) {
        store(heading->columns, matcher.values(), number, add_task(run), flaws);
        end = row_end;
      } else if (!continues) {
        flaws.add_line(number);
      }
    }
    number += 1 + std::ranges::count(body.substr(at, end - at), '\n');
    at = end + 1;
  }
  flaws.report(run.path, findings);
}

}  // namespace extrae::importers::nextflow
