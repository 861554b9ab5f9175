// The parsers that are fuzzed. A target returns if its input is read or is refused with a reason, and ends
// the process on anything else.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fuzz {

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

// Exits if there is none.
const Target& target_named(std::string_view name);

// In a working directory that is removed afterwards. Returns why the input was refused, if it was.
std::string run_in_scratch(const Target& target, std::string_view input);

void save(const std::filesystem::path& path, std::string_view bytes);
void require(bool holds, std::string_view promise);

// Several files are one input, with this between them.
inline constexpr char kFileSeparator = '\f';
std::string_view take_file(std::string_view& input);

void raw(std::string_view input);
void run_file(std::string_view input);
void list(std::string_view input);
void paraver(std::string_view input);
void nextflow(std::string_view input);
void chrome(std::string_view input);
void rules(std::string_view input);
void settings(std::string_view input);
void elf(std::string_view input);

}  // namespace fuzz
