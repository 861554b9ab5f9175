// A file or directory that is made under a hidden name beside its destination. It is moved there when it
// is whole, and is otherwise removed, also when the user interrupts the program.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <mutex>
#include <string>
#include <vector>

namespace extrae::io {

// The file that an output at `destination` replaces.
std::filesystem::path target_of(const std::filesystem::path& destination);
// Where a run that begins puts that file.
std::filesystem::path earlier_run_of(const std::filesystem::path& destination);

class PendingPath {
 public:
  // Creates the destination's directory, but nothing at the hidden path.
  explicit PendingPath(std::filesystem::path destination);
  ~PendingPath();
  PendingPath(const PendingPath&) = delete;
  PendingPath& operator=(const PendingPath&) = delete;

  const std::filesystem::path& hidden() const { return hidden_; }
  const std::filesystem::path& destination() const { return destination_; }

  // Moves them in order, with the permissions of the files that they replace. An interruption comes before
  // all of them or after.
  static void commit(const std::vector<const PendingPath*>& paths);

  struct Move {
    std::filesystem::path from;
    std::filesystem::path to;
  };
  // For an output of several entries, made inside hidden(). Moves all of them or none. Whatever was in their
  // places, even a directory, is deleted with this object. The last is absent while the others change.
  void commit_entries(std::initializer_list<Move> entries) const;

  // While the result lives, no signal removes anything, and no pending path may be made, moved or destroyed.
  [[nodiscard]] static std::unique_lock<std::mutex> hold_off_signals();

  // Makes SIGINT, SIGTERM and SIGHUP remove pending paths before they end the process. Call it before
  // starting any thread.
  static void clean_up_on_signals();
  static void say_when_interrupted(const std::string& line);

 private:
  std::filesystem::path destination_;
  std::filesystem::path target_;
  std::filesystem::path hidden_;
};

}  // namespace extrae::io
