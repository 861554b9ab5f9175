#include <algorithm>
#include <cctype>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>

#include "support/sandbox.h"

namespace fs = std::filesystem;

namespace {

struct Layer {
  std::string folder;
  std::vector<std::string> may_include;  // beside the folder itself and the system's headers
};

// The first that a file is in applies. docs/architecture.md draws them.
std::vector<Layer> layers() {
  return {
      {"include", {"..", "detail", "extrae"}},
      {"bindings", {"extrae", "Python.h"}},
      {"java/jni", {"extrae", "shared/format/record.h", "jni.h"}},
      {"shared", {"xxhash.h", "expat.h", "rapidjson"}},
      {"host/modules", {"extrae", "shared"}},
      {"host/runtime", {"extrae", "shared"}},
      {"host/api", {"extrae", "shared", "host/runtime"}},
      {"offline/io", {"shared", "fmt", "zlib.h", "libdeflate.h"}},
      {"offline/parallel", {"shared", "offline/io"}},
      {"offline/model", {"shared", "offline/io", "fmt"}},
      {"offline/classic", {"shared", "offline/io", "offline/model", "fmt"}},
      {"offline/read/chrome", {"shared", "offline/io", "offline/model", "fmt", "rapidjson"}},
      {"offline/read/otf2", {"offline/io", "offline/model", "offline/classic", "fmt", "otf2"}},
      {"offline/read/raw/run_file",
       {"shared", "offline/io", "offline/model", "offline/classic", "offline/read/raw", "fmt", "protozero",
        "zstd.h"}},
      {"offline/read", {"shared", "offline/io", "offline/model", "offline/classic", "fmt", "protozero"}},
      {"offline/open", {"offline/io", "offline/model", "offline/classic", "offline/read", "fmt"}},
      {"offline/analyse/events", {"offline/classic", "offline/analyse/tables"}},
      {"offline/write/paraver", {"offline/io", "offline/model", "offline/classic", "fmt"}},
      {"offline/analyse", {"shared", "offline/io", "offline/model", "fmt", "nlohmann"}},
      {"offline/write",
       {"shared", "offline/io", "offline/model", "offline/analyse", "fmt", "nlohmann", "otf2", "protozero",
        "libdeflate.h"}},
      {"tools/extrae-cmd", {"shared", "host/runtime", "offline/io"}},
      {"tools/extrae",
       {"extrae", "shared", "offline", "host/runtime/tick_clock.h", "host/modules/counters", "fmt", "spdlog",
        "CLI"}},
  };
}

bool is_under(const std::string& path, const std::string& folder) {
  return path == folder || path.starts_with(folder + "/");
}

// Our own headers and those of other projects, but not the system's.
bool is_governed(const std::string& directive, const std::string& header) {
  const std::set<std::string> system_folders{"sys", "linux", "gnu"};
  const size_t slash = header.find('/');
  if (slash == std::string::npos)
    return std::set<std::string>{"xxhash.h", "expat.h",      "jni.h", "Python.h",
                                 "zlib.h",   "libdeflate.h", "zstd.h"}
        .contains(header);
  return directive.find('"') != std::string::npos || !system_folders.contains(header.substr(0, slash));
}

// What each source includes. Those in `src` are named as they are in includes.
std::map<std::string, std::vector<std::string>> includes_by_file() {
  std::map<std::string, std::vector<std::string>> files;
  for (const std::string top : {"include", "src", "bindings", "java/jni"}) {
    const fs::path base = top == "src" ? TEST_SOURCE_DIR "/src" : TEST_SOURCE_DIR;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(TEST_SOURCE_DIR "/" + top)) {
      if (!std::set<fs::path>{".h", ".hpp", ".cpp"}.contains(entry.path().extension())) continue;
      std::vector<std::string>& headers = files[entry.path().lexically_relative(base)];
      std::ifstream file(entry.path());
      for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("#include ")) continue;
        const std::string header = line.substr(10, line.find_first_of("\">", 10) - 10);
        if (is_governed(line, header)) headers.push_back(header);
      }
    }
  }
  return files;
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

TEST_CASE("every include follows the layers") {
  const std::vector<Layer> all = layers();
  size_t checked = 0;
  for (const auto& [file, headers] : includes_by_file()) {
    const std::string& name = file;
    const auto layer =
        std::ranges::find_if(all, [&](const Layer& each) { return is_under(name, each.folder); });
    REQUIRE_MESSAGE(layer != all.end(), name, " is in no layer");
    for (const std::string& header : headers) {
      const auto allows = [&](const std::string& folder) { return is_under(header, folder); };
      const bool is_allowed = allows(layer->folder) || std::ranges::any_of(layer->may_include, allows);
      CHECK_MESSAGE(is_allowed, name, " includes ", header);
      ++checked;
    }
  }
  CHECK(checked > 100);
}

TEST_CASE("only the code for classic events knows Paraver's numbers") {
  // Raw files hold classic events, and so do the tables of a profile.
  const std::vector<std::string> knowing{"offline/classic",
                                         "offline/read/paraver",
                                         "offline/write/paraver",
                                         "offline/analyse/events",
                                         "offline/read/raw/definitions",
                                         "offline/read/raw/follow",
                                         "offline/read/raw/profile",
                                         "offline/read/raw/run_file/record_choice.cpp"};
  const std::set<std::string> tables{"shared/format/catalogue.h", "shared/format/type_ranges.h",
                                     "shared/format/code_addresses.h", "shared/format/call_patterns.h"};
  const std::regex number(R"(format::k\w+Type\b|\b[3-8][0-9]{7}\b)");
  size_t checked = 0;
  for (const auto& [file, headers] : includes_by_file()) {
    const std::string& name = file;
    if (!is_under(name, "offline") ||
        std::ranges::any_of(knowing, [&](const std::string& folder) { return is_under(name, folder); }))
      continue;
    for (const std::string& header : headers)
      CHECK_MESSAGE(!tables.contains(header), name, " includes ", header);
    CHECK_MESSAGE(!std::regex_search(test::read_file(TEST_SOURCE_DIR "/src/" + name), number), name,
                  " names an event type");
    ++checked;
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
      CHECK_MESSAGE(first == entry.path(), word, " belongs in shared/format/catalogue.h");
    }
  }
  CHECK(files_by_type.size() > 100);
}
