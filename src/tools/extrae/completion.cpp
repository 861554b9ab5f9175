#include <fmt/format.h>

#include <span>

#include "tools/extrae/outline.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

// The verb's first argument starts another command line.
bool takes_command(const VerbOutline& verb) {
  return !verb.arguments.empty() && verb.arguments.front().value == "COMMAND";
}

// After the tables. With no match, `complete -o default` offers files.
constexpr std::string_view kBashLogic = R"(
  if [[ $command ]]; then
    for ((index = 2; index < COMP_CWORD; index++)); do
      case ${COMP_WORDS[index]} in
        --) index=$((index + 1)) && break ;;
        =) index=$((index + 1)) ;;
        -*) [[ $valued == *" ${COMP_WORDS[index]} "* && ${COMP_WORDS[index + 1]} != = ]] && index=$((index + 1)) ;;
        *) break ;;
      esac
    done
    if ((index < COMP_CWORD)); then
      if declare -F _command_offset >/dev/null; then _command_offset "$index"; fi
      return 0
    elif ((index == COMP_CWORD)) && [[ $word != -* ]]; then
      [[ $word == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
      return 0
    fi
  fi
  if [[ $valued == *" $previous "* ]]; then
    words=$values
  elif [[ $word == -* ]]; then
    words=$options
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _extrae extrae
)";

std::string bash_tables(const VerbOutline& verb) {
  std::vector<std::string> options;
  std::vector<std::string> valued;
  std::string text;
  for (const OptionOutline& option : verb.options) {
    options.insert(options.end(), option.names.begin(), option.names.end());
    if (!option.value.empty()) valued.insert(valued.end(), option.names.begin(), option.names.end());
    if (option.choices.empty()) continue;
    text += fmt::format("      case $previous in {}) values='{}' ;; esac\n", fmt::join(option.names, " | "),
                        fmt::join(option.choices, " "));
  }
  text += fmt::format("      options='{}' valued=' {} '\n", fmt::join(options, " "), fmt::join(valued, " "));
  if (takes_command(verb)) text += "      command=yes\n";
  for (const OptionOutline& argument : verb.arguments) {
    if (!argument.choices.empty())
      text += fmt::format("      words+=' {}'\n", fmt::join(argument.choices, " "));
  }
  return text;
}

void print_bash(const Outline& outline) {
  fmt::print(R"(# shellcheck shell=bash
_extrae() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local verb='' options='' valued='' values='' words='' command='' index
  COMPREPLY=()
  ((COMP_CWORD < 2)) || verb=${{COMP_WORDS[1]}}
  case $verb in
)");
  std::vector<std::string> names;
  for (const VerbOutline& verb : std::span(outline).subspan(1)) {
    fmt::print("    {})\n{}      ;;\n", fmt::join(verb.names, " | "), bash_tables(verb));
    names.insert(names.end(), verb.names.begin(), verb.names.end());
  }
  fmt::print("    '')\n{}      words='{}'\n      ;;\n  esac{}", bash_tables(outline.front()),
             fmt::join(names, " "), kBashLogic);
}

// For a description inside single quotes.
std::string zsh_text(std::string_view text) {
  std::string result;
  for (const char character : text) {
    if (std::string_view("[]:\\`$").find(character) != std::string_view::npos) result += '\\';
    result += character == '\'' ? std::string_view("'\\''") : std::string_view(&character, 1);
  }
  return result;
}

std::string zsh_value(const OptionOutline& option) {
  if (option.value.empty()) return "";
  return fmt::format(":{}:{}", zsh_text(option.value),
                     option.choices.empty() ? "_files" : fmt::format("({})", fmt::join(option.choices, " ")));
}

std::string zsh_specifications(const VerbOutline& verb) {
  std::string text;
  for (const OptionOutline& option : verb.options) {
    for (const std::string& name : option.names) {
      const bool takes_equals = !option.value.empty() && name.starts_with("--");
      text += fmt::format(" \\\n        '*{}{}[{}]{}'", name, takes_equals ? "=" : "",
                          zsh_text(option.meaning), zsh_value(option));
    }
  }
  if (takes_command(verb))
    return text + " \\\n        '(-):COMMAND:_command_names -e' '*::ARGUMENTS:_normal'";
  for (const OptionOutline& argument : verb.arguments) {
    text += fmt::format(" \\\n        '{}{}'", argument.takes_many ? "*" : "", zsh_value(argument));
  }
  return text;
}

void print_zsh(const Outline& outline) {
  const auto verbs = std::span(outline).subspan(1);
  fmt::print("#compdef extrae\n_extrae() {{\n  local -a verbs=(\n");
  for (const VerbOutline& verb : verbs) {
    for (const std::string& name : verb.names) fmt::print("    '{}:{}'\n", name, zsh_text(verb.meaning));
  }
  fmt::print(
      "  )\n  if ((CURRENT == 2)); then\n    _arguments{} ':VERB:{{_describe verb verbs}}'\n    return\n  "
      "fi\n"
      "  shift words\n  ((CURRENT--))\n  case $words[1] in\n",
      zsh_specifications(outline.front()));
  for (const VerbOutline& verb : verbs) {
    fmt::print("    {})\n      _arguments -S{}\n      ;;\n", fmt::join(verb.names, " | "),
               zsh_specifications(verb));
  }
  fmt::print(
      "  esac\n}}\n# Loaded from fpath, or sourced.\n"
      "if [[ $funcstack[1] == _extrae && $zsh_eval_context[-1] != file ]]; then _extrae \"$@\"; else compdef "
      "_extrae extrae; fi\n");
}

}  // namespace

int print_completion(const Outline& outline, std::string_view shell) {
  (shell == "zsh" ? print_zsh : print_bash)(outline);
  return kDone;
}

}  // namespace extrae::cli
