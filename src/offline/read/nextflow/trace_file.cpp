// Reads the file of Nextflow's -with-trace.
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "offline/io/text.h"
#include "offline/read/nextflow/columns.h"
#include "offline/read/nextflow/run.h"
#include "shared/platform/text.h"

namespace extrae::readers::nextflow {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMostPieces = 65536;

// The size of the value in a spreadsheet's quotes with which `text` begins, or 0.
size_t quoted_size(std::string_view text) {
  size_t size = 0;
  while (text.substr(size).starts_with('"')) {
    size = text.find('"', size + 1) + 1;
    if (size == 0) break;
  }
  return size;
}

std::string unquoted(std::string_view piece) {
  if (piece.empty() || quoted_size(piece) != piece.size()) return std::string(piece);
  std::string value;
  for (size_t at = 1; at + 1 < piece.size(); at += piece[at] == '"' ? 2 : 1) value += piece[at];
  return value;
}

// Finds the values of a trace file's rows. The engine quotes nothing, so a name or another text may hold the
// separator, and a script also line breaks. A name ends at its closing parenthesis, and one other column
// takes whatever is still too much.
class RowReader {
 public:
  explicit RowReader(const Heading& heading)
      : columns_(heading.columns), separator_(heading.separator), open_column_(columns_.size()) {
    for (const char* name : {"script", "env", "tag", "module", "queue", "cpu_model", "workdir"}) {
      if (open_column_ == columns_.size()) open_column_ = index_of(name);
    }
  }

  // Removes the first row from `text`. Gives a value for each column, or none if it cannot be matched.
  std::vector<std::string> take_row(std::string_view& text) {
    pieces_.clear();
    take_line(text, false);
    while (!text.empty() && lacks_lines() && !begins_row(text)) take_line(text, true);
    const size_t count = columns_.size();
    while (pieces_.size() > count && pieces_.back().empty()) pieces_.pop_back();  // a spreadsheet's padding
    const bool is_uncertain = pieces_.size() > count;
    if (is_uncertain) join_name();
    if (pieces_.size() > count && open_column_ < count)
      join(open_column_, open_column_ + pieces_.size() - count);
    if (pieces_.size() != count) return {};
    std::vector<std::string> values(count);
    std::ranges::transform(pieces_, values.begin(), unquoted);
    if (is_uncertain && !std::ranges::equal(columns_, values, fits)) values.clear();
    return values;
  }

 private:
  size_t index_of(std::string_view name) const {
    return std::ranges::find(columns_, name, &Column::name) - columns_.begin();
  }

  void take_line(std::string_view& text, bool continues_value) {
    const auto ends_at = [&](size_t at) {
      return at == text.size() || text[at] == '\n' || text.substr(at).starts_with(separator_);
    };
    for (bool is_first = true;; is_first = false) {
      size_t size = continues_value ? 0 : quoted_size(text);
      if (!ends_at(size)) size = 0;
      while (!ends_at(size)) ++size;
      pieces_.push_back(text.substr(0, size));
      if ((continues_value && is_first) || pieces_.size() > kMostPieces)
        join(pieces_.size() - 2, pieces_.size() - 1);
      const bool is_last = size == text.size() || text[size] == '\n';
      text.remove_prefix(std::min(size + (is_last ? 1 : separator_.size()), text.size()));
      if (is_last) return;
    }
  }

  // A row with a script is whole once it ends in the columns that follow the script.
  bool lacks_lines() const {
    if (std::ranges::count(columns_, Kind::kLines, &Column::kind) == 0) return false;
    if (pieces_.size() < columns_.size() || columns_.back().kind == Kind::kLines) return true;
    auto piece = pieces_.rbegin();
    for (auto column = columns_.rbegin(); column->kind != Kind::kLines; ++column, ++piece) {
      if (piece->empty() || !fits(*column, unquoted(*piece))) return true;
    }
    return false;
  }

  // A script would hardly have a hash, a status or a moment in the place of that column.
  bool begins_row(std::string_view text) const {
    constexpr size_t kShortestMoment = 13;
    std::string_view line = platform::take_item(text, '\n');
    for (const Column& column : columns_) {
      const size_t end = line.find(separator_);
      if (end == kNowhere || column.kind == Kind::kLines) break;
      const std::string value = unquoted(line.substr(0, end));
      const bool is_telling = column.kind == Kind::kHash || column.kind == Kind::kStatus ||
                              (column.kind == Kind::kMoment && value.size() >= kShortestMoment);
      if (is_telling && !is_missing(column, value) && fits(column, value)) return true;
      line.remove_prefix(end + separator_.size());
    }
    return false;
  }

  void join(size_t first, size_t last) {
    pieces_[first] = {pieces_[first].begin(), pieces_[last].end()};
    pieces_.erase(pieces_.begin() + static_cast<ptrdiff_t>(first) + 1,
                  pieces_.begin() + static_cast<ptrdiff_t>(last) + 1);
  }

  // A name is a process, which is one word, and its tag in parentheses. A tag before it may have moved it on.
  void join_name() {
    const size_t name = index_of("name");
    const size_t latest =
        open_column_ < name && name < columns_.size() ? name + pieces_.size() - columns_.size() : name;
    for (size_t first = name; first <= latest && name < columns_.size(); ++first) {
      const std::string_view rest(pieces_[first].begin(), pieces_.back().end());
      const size_t word = std::min(pieces_[first].find(' '), pieces_[first].size());
      if (!rest.substr(word).starts_with(" (")) continue;
      const auto closes = [](std::string_view piece) { return piece.ends_with(')'); };
      const auto last = std::find_if(pieces_.begin() + static_cast<ptrdiff_t>(first), pieces_.end(), closes);
      if (last != pieces_.end()) join(first, last - pieces_.begin());
      return;
    }
  }

  const std::vector<Column>& columns_;
  std::string_view separator_;
  size_t open_column_;                    // takes the pieces that are too many
  std::vector<std::string_view> pieces_;  // of the row, between its separators
};

bool has_column(const Heading& heading, std::string_view name) {
  return std::ranges::count(heading.columns, name, &Column::name) > 0;
}

bool says_when_tasks_ran(const Heading& heading) {
  const auto count = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count_if(names, [&](std::string_view name) { return has_column(heading, name); });
  };
  const auto moments = count({"submit", "start", "complete"});
  const auto lengths = count({"duration", "realtime"});
  return moments > 0 && (lengths > 0 || (moments > 1 && has_column(heading, "complete")));
}

}  // namespace

bool is_trace_file(std::string_view text) { return find_heading(text).has_value(); }

void read_trace_file(std::string_view text, Run& run, io::Findings& findings) {
  const std::optional<Heading> heading = find_heading(text);
  if (!heading) throw io::Error(run.path + " has no line that names Nextflow's columns");
  run.has_times = says_when_tasks_ran(*heading);
  run.has_start_column = has_column(*heading, "start");
  const std::string blanks = heading->separator + " \t\"";
  RowReader rows(*heading);
  Flaws flaws;
  size_t number = heading->line_number + 1;
  for (std::string_view rest = heading->body; !rest.empty();) {
    const char* const start = rest.data();
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.find_first_not_of(blanks) == std::string_view::npos || line == heading->line) {
      platform::take_item(rest, '\n');
    } else if (const std::vector<std::string> values = rows.take_row(rest); !values.empty()) {
      store(heading->columns, values, number, run.zone, add_task(run), flaws);
    } else {
      flaws.add_line(number);
    }
    number += std::count(start, rest.data(), '\n');
  }
  flaws.report(run.path, findings);
}

}  // namespace extrae::readers::nextflow
