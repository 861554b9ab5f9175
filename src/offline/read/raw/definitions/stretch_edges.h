// The first stage of a replay of a cut run. A slice that is open where a process's stretch begins or ends has
// only a part of its length, so this marks its end as not measured, and gives it one if it has none.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/source.h"
#include "shared/format/record.h"

namespace extrae::raw {

class StretchEdges final : public classic::Sink {
 public:
  StretchEdges(const std::vector<Source>& sources, const classic::Types& types,
               const model::Topology& topology, classic::Sink& sink);

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override;
  void state(const model::State& state) override { sink_.state(state); }
  void arrow(const model::Arrow& arrow) override { sink_.arrow(arrow); }
  void operation(const model::Operation& operation, classic::Event call) override {
    sink_.operation(operation, call);
  }

  // After the task's last event.
  void end_task(uint32_t task, uint64_t time);

 private:
  struct Use {
    uint32_t type = 0;
    bool has_slices = false;
    bool nests = false;
  };

  // The open slices of one type.
  struct Slices {
    uint32_t type;
    uint32_t cpu;
    uint32_t depth = 0;
    uint32_t early = 0;  // so many of the outermost began before the stretch
  };

  struct Task {
    std::vector<uint64_t> starts;  // of its stretches, where they cut something off
    std::vector<uint64_t> ends;
    std::vector<uint32_t> rows;  // those that have had a slice
  };

  Use use_of(uint32_t type);
  void end_slice(Slices& slices, bool is_at_end, bool is_switch);
  Slices& slices_of(model::Location location, Task& task, uint32_t type);

  const classic::Types& types_;
  const model::Topology& topology_;
  classic::Sink& sink_;
  std::array<Use, std::tuple_size_v<format::TypeTable>> recent_{};
  std::vector<Task> tasks_;
  std::vector<std::vector<Slices>> rows_;
  std::vector<classic::Event> record_;
};

}  // namespace extrae::raw
