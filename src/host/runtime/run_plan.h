// Which run a process is in, and where that run's files go. docs/runs.md has the rules.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/config/settings.h"
#include "shared/format/file_header.h"
#include "shared/platform/fixed_text.h"

namespace extrae::runtime {

void name_lock_file(std::string_view raw_directory, uint64_t outputs_key, platform::Path& path);

// The caller serialises all calls. None uses the heap.
class RunPlan {
 public:
  // At each start of tracing: relative paths must not follow a later chdir.
  void note_working_directory();
  struct Owner {
    uint32_t pid;
    uint64_t process_key;
    uint64_t start_wall_ns;
    bool is_forked;
  };
  // Whenever the settings or the process may have changed, until its files are open.
  void follow(const config::Settings& settings, const Owner& owner);
  // Puts the run into the environment, for children, or takes it out.
  void announce(config::Settings& settings);
  static void withdraw(config::Settings& settings);

  // Raw files that cannot go beside the output go to the working directory.
  void make_raw_directory();
  void describe(const config::Settings& settings, format::FileHeader& header) const;

  // With the placeholders replaced.
  void expand(std::string_view names, platform::Path& expanded) const;
  // Renames those of the outputs that an earlier run wrote.
  void set_aside(std::string_view outputs);
  // Whether `outputs`, which are expanded, are the files that the run writes at its end.
  bool are_its_outputs(std::string_view outputs);

  std::string_view directory() const { return directory_; }
  std::string_view result_directory() const { return result_directory_; }
  const platform::Path& raw_directory() const { return raw_directory_; }
  // These two are empty if the run's end writes nothing.
  std::string_view outputs() const { return outputs_; }
  const platform::Path& lock_path() const { return lock_path_; }
  uint64_t descent_id() const { return descent_id_; }
  uint64_t start_wall_ns() const { return start_wall_ns_; }
  bool has_outputs_for_each_process() const { return names_process_; }
  bool is_founder() const { return is_founder_; }

 private:
  void place_results(std::string_view directory);
  uint64_t key_of(std::string_view outputs);

  platform::Path working_directory_;
  platform::Path directory_;  // that relative paths start from: the working directory, or an ancestor's
  platform::Path result_directory_;
  platform::Path raw_directory_;
  platform::Path outputs_;
  platform::Path lock_path_;
  uint32_t pid_ = 0;
  uint64_t settings_key_ = 0;
  uint64_t outputs_key_ = 0;
  uint64_t descent_id_ = 0;
  uint64_t start_wall_ns_ = 0;  // of the founder
  bool is_founder_ = false;
  bool names_process_ = false;
  bool is_beside_output_ = false;
  bool is_placed_without_session_ = false;
  // Too large for the stack of a signal handler or a small thread.
  platform::Path scratch_;
  platform::Path other_scratch_;
};

}  // namespace extrae::runtime
