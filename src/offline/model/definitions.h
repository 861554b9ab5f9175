// What records refer to: categories of regions, metrics, and the keys of attributes. A reader may add one at
// any time, and keeps it at its address, unchanged, for as long as the trace lives.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "offline/model/role.h"

namespace extrae::classic {
struct EventType;
}

namespace extrae::model {

struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

// Who made a definition: the program, a library's instrumentation, or the tracer about itself.
enum class Origin : uint8_t { kProgram, kLibrary, kTracer };

enum class ValueType : uint8_t { kInteger, kReal, kText };

struct Definition {
  enum class Kind : uint8_t { kCategory, kMetric, kKey };

  explicit Definition(Kind own) : kind(own) {}

  // Never empty: an id without a label is named after the definition, as in "Phase 7".
  std::string label(int64_t label_id) const;
  std::string name_with_unit() const { return unit.empty() ? name : name + " (" + unit + ")"; }
  double real(int64_t integer) const {
    return static_cast<double>(integer) / (decimals == 0 ? 1 : std::pow(10.0, decimals));
  }

  Kind kind;
  // The same whenever this input is read. Users know it as the event type, and no meaning may be drawn from
  // it. Two that records refer to have one id only if they come from one type of classic events.
  uint32_t id = 0;
  std::string name;
  Origin origin = Origin::kProgram;
  bool is_minor = false;  // a viewer may hide it until it is asked for

  // The names of a category's regions, or the texts that a key repeats.
  std::map<int64_t, std::string> labels;
  std::map<int64_t, SourceLine> sources;

  // Of the values of a metric or a key. Integers are to be divided by ten to the power of `decimals`.
  ValueType value_type = ValueType::kInteger;
  std::string unit;
  uint32_t decimals = 0;

  // What it was decoded from, if anything, so that Paraver gets the same back.
  const classic::EventType* classic_type = nullptr;
};

// On a thread, the slices of one category nest. Those of different categories may overlap in any way.
struct Category : Definition {
  Category() : Definition(Kind::kCategory) {}

  // Calls of communication or of OpenMP, or the bursts between such.
  bool is_parallel() const {
    return is_communication(paradigm) || paradigm == Paradigm::kOpenMp || role.action == Action::kBurst;
  }

  bool has_instants = false;  // and no slices
  bool nests = true;          // otherwise a slice ends where the next begins
  bool holds_regions = true;  // the tables of regions count its slices
  bool is_filterable = true;  // a filter file can name its regions
  bool is_described = false;  // each slice is a thing with figures of its own, such as a task or a kernel
  Paradigm paradigm = Paradigm::kNone;
  Role role;  // of the regions that are not in `roles`
  std::map<int64_t, Role> roles;
  std::set<int64_t> addresses;  // regions whose labels are only places in a binary
  // If not null, its slices nest with all others that name this category, and are drawn under its name.
  const Category* track = nullptr;
  // If not null, it stands in for that one on a row that several tracks share.
  const Category* original = nullptr;
};

struct Metric : Definition {
  enum class Meaning : uint8_t {
    kNone,
    kHardwareCounter,
    // In ns. A value of 0 says that the time before it was not measured, and so does a thread's first in a
    // cut trace. Its steps are uneven, so viewers do not draw it.
    kCpuTime,
    kMissingRecords,
    kFailedPolls,  // before the call that begins at this time
    kFailedPollTime,
  };

  Metric() : Definition(Kind::kMetric) {}

  Meaning meaning = Meaning::kNone;
  // A value counts what happened since the thread's previous one. Otherwise it holds until the next.
  bool is_increase = false;
};

struct Key : Definition {
  enum class Meaning : uint8_t {
    kNone,
    kLine,
    kCaller,
    kCallerLine,
    kWholeStack,  // the sample has all its callers
    kBytesSent,
    kBytesReceived,
    kSize,
    kGroup,   // the id of a communicator in the topology
    kTarget,  // a rank in the group
    kTaskStatus,
    kCpuUse,
    kPeakMemory,
    kLock,             // the address of a lock, condition, semaphore, futex or barrier in its task
    kLockName,         // of one that is a global variable
    kLockHolder,       // only on a call that found its lock held: the holder's kernel thread id, or 0
    kConditionMutex,   // the address of the lock that a wait gives up and takes again
    kError,            // the call failed or timed out, with that error number
    kThread,           // a number that a routine shares with the calls that create and join its thread
    kKernelThread,     // the id of the thread that runs a routine
    kChild,            // the id of the process whose end a call waited for
    kSpan,             // only on a span: its number, which no other open span of its task has
    kForSpan,          // that number, on a thread's work for the span and on a span that is a part of it
    kQueuedTime,       // the nanoseconds that a task waited in an executor before this call began
    kFiber,            // its name, or else its id, on the outermost slices and marks of one that shares a row
    kScriptTime,       // of a workflow's task; this and the next two are milliseconds
    kPendingTime,      // from when it was ready until its submission
    kRounding,         // by how much its times may be off, either way
    kFailedAttempt,    // a label with the id of that task's region
    kInferredAttempt,  // this and the next three say so by being there
    kEstimatedStart,
    kEstimatedSubmission,
    kEstimatedEnd,
  };

  Key() : Definition(Kind::kKey) {}

  // The program named it and gave its values. One name may be several keys.
  bool is_programs() const { return origin == Origin::kProgram && meaning == Meaning::kNone; }

  Meaning meaning = Meaning::kNone;
  uint32_t level = 0;               // of a caller, counted outwards
  std::string identifier;           // its name in queries, if that is not `name`
  bool lasts = true;                // Paraver shows the value until its slice ends
  bool replaces = false;            // a slice or an instant has only the last value of this name
  const Category* owner = nullptr;  // if only that category has it
  std::set<int64_t> system_labels;  // the callers' lines that are in the system's code, and so are no sites
};

// What a slice or an instant is of. A slice's id is never 0.
struct Region {
  const Category* category = nullptr;
  int64_t id = 0;

  std::string name() const { return category->label(id); }
  // Null if it is not known.
  const SourceLine* source() const;
  const Role& role() const;
  bool operator==(const Region&) const = default;
};

// One of a key's labels.
struct Label {
  const Definition* definition = nullptr;
  int64_t id = 0;

  std::string text() const { return definition->label(id); }
  bool operator==(const Label&) const = default;

  struct Hash {
    size_t operator()(const Label& label) const noexcept {
      return reinterpret_cast<uintptr_t>(label.definition) * 0x9E3779B97F4A7C15 +
             static_cast<uint64_t>(label.id);
    }
  };
};

// A real number is finite.
using Number = std::variant<int64_t, double>;

struct Attribute {
  const Key* key;
  std::variant<int64_t, double, Label, std::string> value;  // of the key's value type
};

using Attributes = std::span<const Attribute>;

// Appends it, and erases the one that it replaces. Returns the index that that had, or the number of the
// others.
size_t add_attribute(std::vector<Attribute>& attributes, Attribute attribute);

// Whether Paraver needs a 0 for it where its slice ends.
inline bool returns_to_zero(const Attribute& attribute) {
  const auto* integer = std::get_if<int64_t>(&attribute.value);
  return attribute.key->lasts && (integer == nullptr || *integer != 0);
}

// The first with that meaning, or null.
template <typename Value>
const Value* find_attribute(Attributes attributes, Key::Meaning meaning) {
  for (const Attribute& attribute : attributes) {
    if (attribute.key->meaning == meaning) return std::get_if<Value>(&attribute.value);
  }
  return nullptr;
}

}  // namespace extrae::model
