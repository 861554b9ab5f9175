// The last stage of a replay that has attributes. It gets each when it was given, and passes them on as
// classic/keys.h describes them: one for an outer call waits until that call is the innermost, and a value
// returns where its call ends. In the thread view, a virtual thread's values go with it from row to row.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "offline/classic/trace.h"
#include "shared/format/record.h"

namespace extrae::raw {

// It says that the next attribute is for the call with so many of its type open inside it, and goes no
// further than this stage.
classic::Event outer_call_event(uint32_t calls_inside);

class CallAttributes final : public classic::Sink {
 public:
  CallAttributes(const classic::Types& types, const model::Topology& topology, classic::Sink& sink)
      : types_(types), topology_(topology), sink_(sink), rows_(topology.threads.size()) {}

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override;
  void state(const model::State& state) override { sink_.state(state); }
  void arrow(const model::Arrow& arrow) override { sink_.arrow(arrow); }
  void operation(const model::Operation& operation, classic::Event call) override {
    sink_.operation(operation, call);
  }

 private:
  struct Use {
    uint32_t type = 0;
    bool is_call = false;
    uint32_t described = 0;  // of a key
  };

  struct Value {
    classic::Event event;
    uint32_t depth;  // of its call, from 1
    bool is_waiting = false;
  };

  // The open calls of one type.
  struct Calls {
    uint32_t type;
    uint32_t depth = 0;
    std::vector<Value> values{};  // in order of depth, and then as they were given
  };

  struct Row {
    std::vector<Calls> calls;
    int64_t virtual_thread = 0;  // as in the event of the switch that resumed it
  };

  Use use_of(uint32_t type);
  Calls& calls_of(uint32_t type);
  void flush();
  void add_attribute(classic::Event event, uint32_t described);
  void give(classic::Event event, uint32_t described, uint64_t calls_inside);
  void end_call(Calls& calls, std::vector<Value>* taken);
  void add_waiting(Calls& calls);
  void switch_virtual_thread(std::span<const classic::Event> events);

  const classic::Types& types_;
  const model::Topology& topology_;
  classic::Sink& sink_;
  std::array<Use, std::tuple_size_v<format::TypeTable>> recent_{};
  std::vector<Row> rows_;
  // By task and virtual thread, the values of each call of those that are suspended, from the innermost.
  std::map<std::pair<uint32_t, int64_t>, std::vector<std::vector<Value>>> suspended_;
  uint64_t calls_inside_ = 0;

  // The record that is being made.
  model::Location location_;
  uint64_t time_ = 0;
  std::vector<classic::Event> record_;
};

}  // namespace extrae::raw
