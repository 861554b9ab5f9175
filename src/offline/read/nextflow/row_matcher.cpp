#include "offline/read/nextflow/row_matcher.h"

#include <algorithm>
#include <array>

#include "offline/io/text.h"

namespace extrae::readers::nextflow {
namespace {

// Whether a script would hardly have this value there by chance.
bool is_distinctive(const Column& column, std::string_view value) {
  constexpr size_t kShortestMoment = 13;
  if (column.kind == Kind::kMoment) return value.size() >= kShortestMoment;
  return (column.kind == Kind::kHash || column.kind == Kind::kStatus) &&
         !is_missing(column, io::trimmed(value));
}

}  // namespace

RowMatcher::RowMatcher(const Heading& heading, const std::string& path)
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

size_t RowMatcher::match(size_t at, bool is_strict) {
  is_strict_ = is_strict;
  return match_from(0, at);
}

bool RowMatcher::begins_row(size_t at) {
  bool fits_all = leading_columns_ > 0;
  for (size_t column = 0; column < leading_columns_; ++column) {
    const size_t end = piece_end(at);
    if (ends_line(end)) return false;
    const std::string_view value = text_.substr(at, end - at);
    if (!fits(columns_[column], value)) {
      fits_all = false;
    } else if (is_distinctive(columns_[column], value)) {
      return true;
    }
    at = end + separator_.size();
  }
  return fits_all;
}

void RowMatcher::spend(size_t effort) {
  if (effort > effort_left_) {
    throw io::Error(path_ + ": too many values hold the separator to tell the columns apart; " +
                    "use a trace.sep that no value has");
  }
  effort_left_ -= effort;
}

size_t RowMatcher::piece_end(size_t at) {
  size_t end = at;
  while (!ends_line(end) && (text_[end] != separator_.front() || !separates(end))) ++end;
  spend(end - at + 16);
  return end;
}

// Tabs come only with a tag, and trying them in every text would multiply the tries for a damaged row.
bool RowMatcher::may_hold_separator(const Column& column) const {
  return column.kind == Kind::kText && (separator_ != "\t" || column.name == "tag" || column.name == "name");
}

// A name is a process, and perhaps a tag in parentheses. That tells it from a tag beside it.
bool RowMatcher::is_whole_name(size_t at, size_t end) const {
  const std::string_view name = io::trimmed(text_.substr(at, end - at));
  const std::string_view process = name.substr(0, name.find(" ("));
  if (separator_ != ":" && process.find(separator_) != kNowhere) return false;
  return process.size() == name.size() ? !text_.substr(end).starts_with(" (") : name.ends_with(')');
}

// NOLINTBEGIN(misc-no-recursion): one level for each column, of which there are at most 256

// The columns after `column`, whose value ends at `end`. Spreadsheets pad rows with separators.
size_t RowMatcher::match_rest(size_t column, size_t end) {
  if (column + 1 < columns_.size())
    return ends_line(end) ? kNowhere : match_from(column + 1, end + separator_.size());
  for (; separates(end); end += separator_.size()) spend(1);
  return ends_line(end) ? end : kNowhere;
}

size_t RowMatcher::match_value(size_t column, size_t at, size_t end) {
  const std::string_view value = text_.substr(at, end - at);
  if (is_strict_ && !fits(columns_[column], value)) return kNowhere;
  if (is_strict_ && columns_[column].name == "name" && !is_whole_name(at, end)) return kNowhere;
  const size_t row_end = match_rest(column, end);
  if (row_end != kNowhere) values_[column] = value;
  return row_end;
}

size_t RowMatcher::match_quoted(size_t column, size_t at) {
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
size_t RowMatcher::match_text(size_t column, size_t at) {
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
size_t RowMatcher::match_quantity(size_t column, size_t at) {
  std::array<size_t, 4> ends{piece_end(at)};
  size_t count = 1;
  const bool may_go_on = separator_ == " " || separator_ == ":" ||
                         (separator_ == "," &&
                          (columns_[column].kind == Kind::kPercent || text_.substr(at, ends[0] - at) != "0"));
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

size_t RowMatcher::match_from(size_t column, size_t at) {
  if (text_.substr(at).starts_with('"')) {
    if (const size_t row_end = match_quoted(column, at); row_end != kNowhere) return row_end;
  }
  const Kind kind = columns_[column].kind;
  if (kind == Kind::kLines || (is_strict_ && may_hold_separator(columns_[column])))
    return match_text(column, at);
  if (is_strict_ && kind >= Kind::kMoment) return match_quantity(column, at);
  return match_value(column, at, piece_end(at));
}

// NOLINTEND(misc-no-recursion)

}  // namespace extrae::readers::nextflow
