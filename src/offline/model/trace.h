// A trace as every analysis and writer sees it, whatever it came from: a header, then records in order of
// time. Text is UTF-8.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/model/records.h"
#include "offline/model/states.h"
#include "offline/model/topology.h"

namespace extrae::classic {
class Trace;
}

namespace extrae::model {

struct Header {
  uint64_t start_wall_ns = 0;  // 0 if unknown
  uint64_t duration = 0;       // no record reaches past it
  uint64_t event_count = 0;    // as Paraver would count them, without the tracer's own where that can be told
  uint64_t message_count = 0;  // of all arrows
  std::filesystem::path origin;  // the file, if it is not raw files
  Topology topology;
  std::map<uint32_t, StateKind> states;
  Mpi mpi{};
  bool is_profile = false;   // it has totals, and no records
  bool is_workflow = false;  // it may have a workflow's tasks
  bool is_cut = false;       // by a filter, so the labels that no record uses are not to be passed on
  bool has_reals = false;    // some metric or key may have real values
  // If not, the input says only how long things took, and their places in time are made up.
  bool has_times = true;
  // Before this, a bound has overwritten the records of some processes and not those of others.
  uint64_t complete_from = 0;

  // A workflow's tasks are drawn on the rows of the first task, which are no threads.
  bool is_workflow_row(uint32_t thread) const { return is_workflow && topology.threads[thread].task == 0; }
  std::string state_name(uint32_t state) const;
};

// What a replay did so that every slice has two ends.
struct Repairs {
  uint64_t stray_ends = 0;  // of categories that nest
  uint64_t left_open = 0;   // without the tracer's own, as a killed process leaves one
  uint64_t too_deep = 0;

  void report(const std::string& output, io::Findings& findings) const;
};

struct Totals;

class Trace {
 public:
  virtual ~Trace() = default;

  virtual const Header& header() const = 0;
  // May be called again, and gives the same records.
  virtual Repairs replay(Sink& sink) = 0;

  // For a profile, in place of a replay.
  virtual void read_totals(Totals& /*totals*/, io::Findings& /*findings*/) {}
  // For a share of a trace: a definition that another member of the team has met.
  virtual const Definition* find(Definition::Kind /*kind*/, uint32_t /*id*/) { return nullptr; }
  // The events that it is decoded from, if any. Paraver's writer takes them as they are, and so loses none.
  virtual classic::Trace* classic_events() { return nullptr; }
};

}  // namespace extrae::model
