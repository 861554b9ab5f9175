// The processes and threads that a file names, numbered in order of first mention, and the rows that they
// get.
#pragma once

#include <map>

#include "offline/model/topology.h"
#include "offline/read/chrome/parser.h"

namespace extrae::readers::chrome {

// A row for slices that cannot be on their thread's. Rows are numbered after the threads.
struct FurtherRow {
  bool is_async = false;
  uint32_t owner = 0;  // a process if it is async, or else a thread
};

class Threads {
 public:
  uint32_t add(const Event& event);
  void add_metadata(uint32_t thread, const Event& event);
  // Only then does it get a row.
  void use(uint32_t thread) { threads_[thread].is_used = true; }
  // Counters belong to the process, and go on its first row.
  void use_process(uint32_t thread) { processes_[process_of(thread)].is_used = true; }

  size_t size() const { return threads_.size(); }
  uint32_t process_of(uint32_t thread) const { return threads_[thread].process; }

  // Indexes into a topology's threads.
  struct Places {
    std::vector<uint32_t> of_rows;
    std::vector<uint32_t> of_processes;
  };
  Places arrange(const std::vector<FurtherRow>& further_rows, model::Topology& topology) const;

 private:
  // A process or a thread.
  struct Entry {
    std::string id;
    uint32_t process = 0;
    std::string name{};
    std::string labels{};
    int64_t sort_index = 0;
    bool is_used = false;
    std::map<std::string, uint32_t> threads{};  // by id
  };

  static void sort(std::vector<uint32_t>& indexes, const std::vector<Entry>& entries);
  static std::string name_of(const Entry& thread);
  static model::Task task_of(const Entry& process);

  std::vector<Entry> processes_;
  std::vector<Entry> threads_;
  std::map<std::string, uint32_t> process_indexes_;
};

}  // namespace extrae::readers::chrome
