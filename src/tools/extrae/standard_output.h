// A verb's result on its way to a terminal, a pipe or a file.
#pragma once

#include <string_view>

namespace extrae::cli {

// A reader that has had enough, such as head, is no failure.
void print_result(std::string_view text);

}  // namespace extrae::cli
