// A scratch directory in which a test runs shell commands as a user would.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "support/prv_file.h"

namespace test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  // In bash, with no EXTRAE_ variable set, and with `extrae`, `mpi2prv` and `scenario` on the path.
  // $SOURCE and $BUILD are the project's directories.
  Result run(const std::string& script) const;
  // Requires status 0.
  Result succeed(const std::string& script) const;

  // Runs "EXTRAE_ON=1 scenario WORDS", which must print nothing to stderr, and merges.
  PrvFile trace(const std::string& words) const;
  // Merges the sandbox's latest run. What the merger said is in the result.
  PrvFile merge(const std::string& flags = "") const;
  PrvFile load(const std::string& name) const;

  std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& content) const;
  bool has(const std::string& name) const { return std::filesystem::exists(directory_ / name); }
  const std::filesystem::path& directory() const { return directory_; }

  // Prints the reason for skipping when false.
  bool can(const std::string& probe, const std::string& what) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path directory_;
};

std::string read_file(const std::filesystem::path& path);
size_t count_lines(const std::string& text);

}  // namespace test

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CHECK_HAS(text, part) \
  CHECK_MESSAGE(std::string(text).find(part) != std::string::npos, std::string(text))
