#include <array>
#include <charconv>

#include "offline/analyse/tables/writers.h"
#include "offline/io/text.h"

namespace extrae::report {
namespace {

// Quotes keep tabs and line breaks. Other control characters could only harm a terminal.
bool is_harmful(char32_t code) {
  return io::is_control(code) && code != '\t' && code != '\n' && code != '\r';
}

void add_text(const std::string& original, std::string& csv) {
  std::string text = io::as_utf8(original, is_harmful);
  // Spreadsheets skip blanks before a formula, and some split at semicolons or tabs.
  const size_t start = text.find_first_not_of(' ');
  if (start != std::string::npos &&
      std::string_view("=+-@\t\r\n").find(text[start]) != std::string_view::npos)
    text.insert(0, 1, '\'');
  const bool needs_quotes = text.find_first_of(",;\"\t\r\n") != std::string::npos;
  csv += needs_quotes ? '"' + io::replaced(text, '"', R"("")") + '"' : text;
}

template <typename Number>
void add_number(Number number, std::string& csv) {
  std::array<char, 32> digits{};
  csv.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

void add_row(const std::vector<Cell>& row, std::string& csv) {
  for (const Cell& cell : row) {
    if (const auto* text = std::get_if<std::string>(&cell)) add_text(*text, csv);
    if (const auto* number = std::get_if<int64_t>(&cell)) add_number(*number, csv);
    if (const auto* number = std::get_if<uint64_t>(&cell)) add_number(*number, csv);
    if (const auto* number = std::get_if<double>(&cell)) add_number(*number, csv);
    if (&cell != &row.back()) csv += ',';
  }
  csv += '\n';
}

}  // namespace

std::string as_csv(std::span<const Table> tables) {
  std::string csv;
  for (const Table& table : tables) {
    if (!csv.empty()) csv += '\n';
    std::vector<Cell> names;
    names.reserve(table.columns.size());
    for (const Column& column : table.columns) names.emplace_back(column.name);
    add_row(names, csv);
    for (const std::vector<Cell>& row : table.rows) add_row(row, csv);
  }
  return csv;
}

}  // namespace extrae::report
