#include "system/campaign/round.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <stdexcept>

namespace test {
namespace {

namespace fs = std::filesystem;

std::optional<int64_t> option(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::optional(std::stoll(text)) : std::nullopt;
}

// The scheduler's part in a failure cannot be repeated, so its files matter.
std::string keep_evidence(const Round& round, const std::string& name) {
  const char* directory = std::getenv("TEST_FAULT_EVIDENCE");
  if (directory == nullptr) return "";
  const fs::path place = fs::path(directory) / (name + "-" + std::to_string(round.number()));
  std::error_code ignored;
  fs::remove_all(place, ignored);
  fs::create_directories(place, ignored);
  fs::copy(round.sandbox().directory(), place, fs::copy_options::recursive, ignored);
  return "\nIts files are in " + place.string();
}

}  // namespace

int64_t campaign_size() { return option("TEST_FAULT_SIZE").value_or(20); }

// Not the standard distributions, which differ between libraries.
int64_t Round::between(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
}

int64_t Round::of_any_magnitude(int64_t low, int64_t high) {
  const int64_t limit = high >> between(0, std::bit_width(static_cast<uint64_t>(high / low)) - 1);
  return between(std::max(low, limit / 2), limit);
}

std::string Round::one_of(const std::vector<std::string>& choices) {
  return choices.at(between(0, std::ssize(choices) - 1));
}

std::string Round::shapes(const std::string& choices) {
  std::string chosen(between(2, 5), ' ');
  for (char& shape : chosen) shape = choices.at(between(0, std::ssize(choices) - 1));
  return chosen;
}

std::string Round::buffer_settings() {
  const std::string clock = one_in(8) ? "EXTRAE_CLOCK=system " : "";
  return clock +
         one_of({"", "", "EXTRAE_BUFFER_BYTES=16K ", "EXTRAE_BUFFER_BYTES=80K ", "EXTRAE_BUFFER_SIZE=40000 ",
                 "EXTRAE_BUFFER_BYTES=1M EXTRAE_THREAD_BUFFER_BYTES=32K "});
}

Result Round::run(const std::string& script, int status) {
  scripts_ += "  " + script + "\n";
  Result result = sandbox_.run(script);
  demand(result.status == status,
         "the status was " + std::to_string(result.status) + ": " + result.out + result.err);
  return result;
}

void demand(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

void play(const std::string& name, int64_t rounds, const std::function<void(Round&)>& body) {
  const int64_t seed = option("TEST_FAULT_SEED").value_or(1);
  const std::optional<int64_t> only = option("TEST_FAULT_ROUND");
  Round::Counts counts;
  const int64_t jobs = option("TEST_FAULT_JOBS").value_or(1);
  const int64_t job = option("TEST_FAULT_JOB").value_or(0);
  for (int64_t number = only.value_or(1); number <= only.value_or(std::max<int64_t>(rounds, 1)); ++number) {
    if (number % jobs != job) continue;
    std::vector<int64_t> sources{seed, seed >> 32, number};
    sources.insert(sources.end(), name.begin(), name.end());
    std::seed_seq sequence(sources.begin(), sources.end());
    Round round(sequence, number, counts);
    round.count("rounds");
    try {
      body(round);
    } catch (const std::exception& error) {
      round.count("failed");
      const std::string report = std::string(error.what()) + "\nThe round ran:\n" + round.scripts() +
                                 "To repeat it: scripts/test-faults --seed " + std::to_string(seed) +
                                 " --size " + std::to_string(campaign_size()) + " --case " + name +
                                 " --round " + std::to_string(number) + keep_evidence(round, name);
      FAIL_CHECK(report);
    }
  }
  for (const auto& [what, amount] : counts) std::cout << "COUNT|" << what << "|" << amount << "\n";
}

std::string words(const std::vector<int64_t>& numbers) {
  std::string text;
  for (const int64_t number : numbers) text += " " + std::to_string(number);
  return text;
}

}  // namespace test
