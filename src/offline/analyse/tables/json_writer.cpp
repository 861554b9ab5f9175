#include <nlohmann/json.hpp>

#include "offline/analyse/tables/writers.h"
#include "offline/io/text.h"

namespace extrae::report {
namespace {

using Json = nlohmann::ordered_json;

// In ASCII, so that no control character reaches a terminal.
std::string text_of(const Json& value) { return value.dump(-1, ' ', true); }

Json json_of(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return io::as_utf8(*text);
  if (const auto* number = std::get_if<int64_t>(&cell)) return *number;
  if (const auto* number = std::get_if<uint64_t>(&cell)) return *number;
  if (const auto* number = std::get_if<double>(&cell)) return *number;
  return nullptr;
}

// Row by row and each on a line, since a whole document would take many times the table's memory. It leaves
// the table's object open.
void begin_table(const Table& table, std::string& text) {
  if (!text.ends_with('{')) text += ',';
  Json notes = Json::array();
  for (const std::string& note : table.notes) notes.push_back(io::as_utf8(note));
  text += "\n" + text_of(table.name) + R"(:{"title":)" + text_of(io::as_utf8(table.title)) + R"(,"notes":)" +
          text_of(notes) + R"(,"rows":[)";
  for (const std::vector<Cell>& row : table.rows) {
    Json object = Json::object();
    for (size_t index = 0; index < row.size(); ++index)
      object[io::as_utf8(table.columns[index].name)] = json_of(row[index]);
    text.append(&row == table.rows.data() ? "\n" : ",\n").append(text_of(object));
  }
  text += ']';
}

}  // namespace

std::string as_json(std::span<const Table> tables) {
  std::string text = "{";
  for (const Table& table : tables) {
    begin_table(table, text);
    text += R"(,"parts":{)";
    for (const Table& part : table.parts) {
      begin_table(part, text);
      text += '}';
    }
    text += "}}";
  }
  return text + "\n}\n";
}

}  // namespace extrae::report
