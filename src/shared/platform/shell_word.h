// A text as one word of a command that the user can paste into a shell.
#pragma once

#include <string_view>

namespace extrae::platform {

// `Text` is a FixedText.
template <typename Text>
void append_shell_word(std::string_view word, Text& command) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+,:@";
  const bool needs_quotes = word.empty() || word.find_first_not_of(kPlain) != std::string_view::npos;
  const std::string_view quote = needs_quotes ? "'" : "";
  command.append({quote});
  for (const char& character : word)
    command.append({character == '\'' ? "'\\''" : std::string_view(&character, 1)});
  command.append({quote});
}

}  // namespace extrae::platform
