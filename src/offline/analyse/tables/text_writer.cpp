#include <algorithm>
#include <clocale>
#include <cwchar>
#include <string>
#include <string_view>
#include <vector>

#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/writers.h"
#include "offline/io/text.h"
#include "shared/platform/unicode.h"

namespace extrae::report {
namespace {

using platform::Character;

std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) characters.push_back(platform::take_character(text));
  return characters;
}

// The C library knows the widths only in a locale of UTF-8, which the user's may not be.
size_t columns_for(const Character& character) {
  static locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (character.bytes.size() == 1 || unicode == nullptr) return 1;
  locale_t before = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(character.code.value_or(U'?')));
  uselocale(before);
  return width < 0 ? 1 : width;
}

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

// Valid UTF-8 on one line, with spaces for whatever could move the cursor, start an escape sequence or turn
// the direction of writing.
std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  return io::as_utf8(io::as_one_line(text), [](char32_t code) {
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  });
}

// These two take what printable() gives, and count the columns of a terminal.
size_t width_of(std::string_view text) {
  if (is_plain(text)) return text.size();
  size_t width = 0;
  for (const Character& character : characters_of(text)) width += columns_for(character);
  return width;
}

// With "..." in its middle, since names of functions, files and processes differ at either end.
std::string shortened(std::string_view text, size_t width) {
  constexpr std::string_view kDots = "...";
  if (width_of(text) <= width) return std::string(text);
  const std::vector<Character> characters = characters_of(text);
  size_t room = width - std::min(width, kDots.size());
  size_t head = 0;
  size_t tail = 0;
  auto first = characters.begin();
  for (const size_t kept = room - room / 3; room >= kept + columns_for(*first); ++first) {
    room -= columns_for(*first);
    head += first->bytes.size();
  }
  for (auto last = characters.rbegin(); room >= columns_for(*last); ++last) {
    room -= columns_for(*last);
    tail += last->bytes.size();
  }
  return std::string(text.substr(0, head)).append(kDots).append(text.substr(text.size() - tail));
}

constexpr size_t kGap = 2;

struct ShownColumn {
  std::vector<std::string> cells;  // from the heading
  size_t width = 0;
  bool is_text = false;
};

std::string indentation_of(const Table& table, const std::vector<Cell>& row) {
  constexpr uint64_t kDeepest = 24;
  const auto* depth = table.depth_column ? std::get_if<uint64_t>(&row[*table.depth_column]) : nullptr;
  if (depth == nullptr) return "";
  return std::string(2 * std::min(*depth, kDeepest), ' ') +
         (*depth > kDeepest ? "[" + std::to_string(*depth) + "] " : "");
}

std::vector<ShownColumn> columns_of(const Table& table) {
  std::vector<ShownColumn> columns;
  for (size_t index = 0; index < table.columns.size(); ++index) {
    const auto is_empty = [&](const auto& row) { return std::holds_alternative<std::monostate>(row[index]); };
    const Column& column = table.columns[index];
    if (index == table.depth_column || column.style == Style::kWhole ||
        std::ranges::all_of(table.rows, is_empty))
      continue;
    ShownColumn& shown =
        columns.emplace_back(ShownColumn{{printable(human_heading(column))}, 0, column.unit == Unit::kText});
    for (const std::vector<Cell>& row : table.rows) {
      shown.cells.push_back(
          (index == 0 ? indentation_of(table, row) : "") +
          printable(
              human_text(row[index], column.style == Style::kAttribute ? Unit::kIdentifier : column.unit)));
    }
    for (const std::string& cell : shown.cells) shown.width = std::max(shown.width, width_of(cell));
  }
  return columns;
}

// Text at the end of a line may run over, since that moves no other column.
void narrow(std::vector<ShownColumn>& columns, size_t width, size_t narrowest) {
  constexpr size_t kWidest = 200;
  size_t total = 0;
  std::vector<size_t*> widths;
  for (ShownColumn& column : columns) {
    if (column.is_text && &column == &columns.back()) column.width = std::min(column.width, narrowest);
    column.width = std::min(column.width, kWidest);
    if (column.is_text) widths.push_back(&column.width);
    total += kGap + column.width;
  }
  for (; total > width && !widths.empty(); --total) {
    size_t& widest = *std::ranges::max(widths, {}, [](const size_t* each) { return *each; });
    if (widest <= narrowest) return;
    --widest;
  }
}

void add_line(const std::vector<ShownColumn>& columns, size_t line, std::string& text) {
  for (const ShownColumn& column : columns) {
    const bool runs_over = column.is_text && &column == &columns.back();
    const std::string& whole = column.cells[line];
    const size_t indent = std::min({whole.find_first_not_of(' '), whole.size(), column.width / 2});
    const std::string cell =
        runs_over ? whole : whole.substr(0, indent) + shortened(whole.substr(indent), column.width - indent);
    const size_t padding = column.width - std::min(column.width, width_of(cell));
    text.append(kGap + (column.is_text ? 0 : padding), ' ')
        .append(cell)
        .append(column.is_text ? padding : 0, ' ');
  }
  text.erase(text.find_last_not_of(' ') + 1);
  text += '\n';
}

void add_whole_cells(const Table& table, const std::vector<Cell>& row, std::string& text) {
  for (size_t index = 0; index < row.size(); ++index) {
    const auto* cell = std::get_if<std::string>(&row[index]);
    if (cell == nullptr || table.columns[index].style != Style::kWhole) continue;
    text.append(3 * kGap, ' ')
        .append(human_heading(table.columns[index]))
        .append(": ")
        .append(printable(*cell)) += '\n';
  }
}

void add_table(const Table& table, size_t width, size_t narrowest, std::string& text) {
  if (!text.empty()) text += '\n';
  text.append(printable(table.title)) += '\n';
  std::vector<ShownColumn> columns = columns_of(table);
  narrow(columns, width, narrowest);
  for (size_t line = 0; !columns.empty() && line <= table.rows.size(); ++line) {
    add_line(columns, line, text);
    if (line > 0) add_whole_cells(table, table.rows[line - 1], text);
  }
  for (const std::string& note : table.notes) text.append(kGap, ' ').append(printable(note)) += '\n';
}

}  // namespace

std::string as_text(std::span<const Table> tables, size_t width, size_t narrowest_name) {
  std::string text;
  for (const Table& table : tables) {
    add_table(table, width, narrowest_name, text);
    for (const Table& part : table.parts) add_table(part, width, narrowest_name, text);
  }
  return text;
}

std::string within_width(std::string_view line, size_t width) { return shortened(line, width); }

}  // namespace extrae::report
