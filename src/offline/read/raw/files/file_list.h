// The .mpits list: a line "PATH named NAME" for each raw file, and "--" between applications.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "offline/io/findings.h"

namespace extrae::raw {

using Paths = std::vector<std::filesystem::path>;

inline constexpr std::string_view kApplicationSeparator = "--";

// By application, whether or not the files exist.
std::vector<Paths> read_list(const std::filesystem::path& list, io::Findings& findings);

// Takes out the lines of these file names, and deletes a list that is left with none.
void strike_from_list(const std::filesystem::path& list, const std::set<std::string>& names);

}  // namespace extrae::raw
