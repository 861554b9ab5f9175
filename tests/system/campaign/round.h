// A case of the campaign is many rounds, each with choices that follow from the seed, the case and its
// number. scripts/test-faults sets the variables TEST_FAULT_...; without them this is the quick form.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "support/sandbox.h"

namespace test {

// The number of kills in each language. The other cases are in proportion.
int64_t campaign_size();

class Round {
 public:
  using Counts = std::map<std::string, int64_t>;

  Round(std::seed_seq& seed, int64_t number, Counts& counts)
      : random_(seed), number_(number), counts_(counts) {}

  int64_t number() const { return number_; }
  int64_t between(int64_t low, int64_t high);
  // Each power of two is as likely as any other.
  int64_t of_any_magnitude(int64_t low, int64_t high);
  bool one_in(int64_t rounds) { return between(1, rounds) == 1; }
  std::string one_of(const std::vector<std::string>& choices);
  // Two to five of these shapes.
  std::string shapes(const std::string& choices);
  // The variables for a buffer that loses nothing, and a clock.
  std::string buffer_settings();

  const Sandbox& sandbox() const { return sandbox_; }
  // Requires that status, and notes the script for the report of a failure.
  Result run(const std::string& script, int status = 0);
  const std::string& scripts() const { return scripts_; }

  // Adds to a figure of the results table.
  void count(const std::string& what, int64_t amount = 1) { counts_[what] += amount; }

 private:
  std::mt19937_64 random_;
  int64_t number_;
  Counts& counts_;
  Sandbox sandbox_;
  std::string scripts_;
};

// Ends the round as failed.
void demand(bool condition, const std::string& complaint);

// Goes on after a failed round. Prints the counts for the results table.
void play(const std::string& name, int64_t rounds, const std::function<void(Round&)>& body);

std::string words(const std::vector<int64_t>& numbers);

}  // namespace test
