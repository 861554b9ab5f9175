#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>
#include <sstream>

#include "support/sandbox.h"

namespace fs = std::filesystem;

namespace {

std::vector<std::string> words_in_backticks(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream parts(text);
  for (std::string outside, inside; std::getline(parts, outside, '`') && std::getline(parts, inside, '`');) {
    words.push_back(inside);
  }
  return words;
}

// From each folder to the prefixes of the headers that it may include.
std::map<std::string, std::vector<std::string>> module_table() {
  const std::string page = test::read_file(TEST_SOURCE_DIR "/docs/architecture.md");
  std::istringstream lines(page.substr(page.find("| Folder |")));
  std::map<std::string, std::vector<std::string>> table;
  for (std::string line; std::getline(lines, line) && line.starts_with('|');) {
    if (!line.starts_with("| `")) continue;
    table[words_in_backticks(line).at(0)] = words_in_backticks(line.substr(line.rfind('|', line.size() - 2)));
  }
  return table;
}

// The table governs our own headers and those of other projects, but not the system's.
bool is_governed(const std::string& directive, const std::string& header) {
  const std::set<std::string> system_folders{"sys", "linux", "gnu"};
  const size_t slash = header.find('/');
  if (slash == std::string::npos)
    return std::set<std::string>{"xxhash.h", "expat.h", "jni.h", "Python.h", "zlib.h", "libdeflate.h"}
        .contains(header);
  return directive.find('"') != std::string::npos || !system_folders.contains(header.substr(0, slash));
}

std::string words_outside_strings(std::string code) {
  bool is_in_string = false;
  for (char& letter : code) {
    is_in_string = letter != '\n' && is_in_string != (letter == '"');
    if (is_in_string || std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = ' ';
  }
  return code;
}

}  // namespace

TEST_CASE("every include follows the module table") {
  const auto table = module_table();
  size_t checked = 0;
  for (const char* top : {"include", "src", "bindings", "java/jni"}) {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(fs::path(TEST_SOURCE_DIR) / top)) {
      if (!std::set<fs::path>{".h", ".hpp", ".cpp"}.contains(entry.path().extension())) continue;
      const std::string folder = entry.path().parent_path().lexically_relative(TEST_SOURCE_DIR);
      REQUIRE_MESSAGE(table.contains(folder), folder, " is not in docs/architecture.md");
      std::ifstream file(entry.path());
      for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("#include ")) continue;
        const std::string header = line.substr(10, line.find_first_of("\">", 10) - 10);
        if (header.find('/') == std::string::npos && fs::exists(entry.path().parent_path() / header))
          continue;
        if (!is_governed(line, header) || "src/" + fs::path(header).parent_path().string() == folder)
          continue;
        const auto allows = [&](const std::string& name) {
          return header == name || header.starts_with(name + "/");
        };
        CHECK_MESSAGE(std::ranges::any_of(table.at(folder), allows), entry.path().string(), " includes ",
                      header);
        ++checked;
      }
    }
  }
  CHECK(checked > 100);
}

TEST_CASE("no two files spell out the same event type") {
  constexpr size_t kDigits = 8;
  std::map<std::string, fs::path> files_by_type;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(TEST_SOURCE_DIR "/src")) {
    // The UPC adapter is installed as source, so it cannot include ours.
    if (!std::set<fs::path>{".h", ".cpp"}.contains(entry.path().extension()) ||
        entry.path().parent_path().filename() == "gasp")
      continue;
    std::istringstream words(words_outside_strings(test::read_file(entry.path())));
    for (std::string word; words >> word;) {
      if (word.size() != kDigits || word.find_first_not_of("0123456789") != std::string::npos) continue;
      const fs::path& first = files_by_type.emplace(word, entry.path()).first->second;
      CHECK_MESSAGE(first == entry.path(), word, " belongs in format/catalogue.h");
    }
  }
  CHECK(files_by_type.size() > 100);
}
