// The inputs that are read inside a traced program.
#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "fuzz/targets.h"
#include "offline/io/findings.h"
#include "offline/read/raw/definitions/binary.h"
#include "shared/config/settings.h"
#include "shared/rules/rule_files.h"

namespace {

// A rules::Arena never gives its pages back, so the linker sends it here.
std::vector<std::span<char>>* mappings = nullptr;

}  // namespace

void* real_mmap(void* place, size_t size, int access, int flags, int file, off_t offset) asm("__real_mmap");
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker uses it
void* noted_mmap(void* place, size_t size, int access, int flags, int file, off_t offset) asm("__wrap_mmap");
void* noted_mmap(void* place, size_t size, int access, int flags, int file, off_t offset) {
  void* pages = real_mmap(place, size, access, flags, file, offset);
  if (mappings != nullptr && pages != MAP_FAILED) mappings->emplace_back(static_cast<char*>(pages), size);
  return pages;
}

namespace fuzz {

using namespace extrae;  // NOLINT(google-build-using-namespace)

// As a function list and as a filter file. Its own first line is among the names that are tried.
void rules(std::string_view input) {
  save("rules", input);
  std::vector<std::span<char>> pages;
  mappings = &pages;
  rules::Arena arena;
  for (const bool is_list : {true, false}) {
    rules::Rules read;
    rules::TextFile file("rules", arena);
    if (is_list) {
      rules::read_function_list(file, arena, read);
    } else {
      rules::read_filter(file, 1, arena, read);
    }
    if (file.has_failed()) continue;
    const std::string line(input.substr(0, input.find('\n')));
    const std::string bare(rules::without_signature(line));
    rules::is_never_recorded(read, {"_ZN2ns1fIiEEvi", line.c_str(), bare.c_str(), "src/a.cpp", 0x1000});
    rules::is_never_recorded(read, {.symbol = "main"});
    rules::is_never_recorded(read, {.address_in_program = 0x1000});
  }
  mappings = nullptr;
  for (const std::span<char> mapping : pages) munmap(mapping.data(), mapping.size());
}

// Lines of VARIABLE=value, and then an extrae.xml.
void settings(std::string_view input) {
  std::vector<std::string> names;
  // NOLINTBEGIN(concurrency-mt-unsafe): nothing else reads the environment
  for (std::string_view lines = take_file(input); !lines.empty();) {
    std::string_view value = config::take_item(lines, '\n');
    const std::string name(config::take_item(value, '='));
    if (!name.starts_with("EXTRAE_") && !name.starts_with("VT_") && !name.starts_with("SCOREP_")) continue;
    setenv(names.emplace_back(name).c_str(), std::string(value).c_str(), 1);
  }
  save("extrae.xml", input);
  setenv(names.emplace_back("EXTRAE_CONFIG_FILE").c_str(), input.empty() ? "" : "extrae.xml", 1);
  const auto read = std::make_unique<config::Settings>();
  read->report_to([](platform::TextParts) {});
  read->read_environment();
  read->report_ignored();
  for (const std::string& name : names) unsetenv(name.c_str());
  // NOLINTEND(concurrency-mt-unsafe)

  const auto again = std::make_unique<config::Value>();
  for (const config::SettingInfo& entry : config::kSettings) {
    const std::string_view value = read->text(setting_of(entry));
    const config::Reading reading = config::normalise(entry, value, *again);
    require(reading == config::Reading::kExact, "a setting in force is valid");
  }
  platform::Path outputs;
  read->name_outputs("program", outputs);
}

// DWARF is read by the system's libdw, whose faults are not ours to find, so the seeds have none.
void elf(std::string_view input) {
  save("program", input);
  const symbols::ElfFile file("program");
  if (!file.is_valid()) throw io::Error("not an ELF file");
  format::BuildId::Digits digits;
  symbols::Binary binary("program", std::string(file.build_id().spell(digits)), "");
  file.for_each_function([&](const symbols::Symbol& symbol) {
    binary.locate(symbol.address, symbols::AddressKind::kEntryOrReturn);
    binary.locate(symbol.address + symbol.size, symbols::AddressKind::kReturn);
  });
}

}  // namespace fuzz
