// The records that a .prv gives after one of a later time. Only these are sorted, so a file that is in
// order, or nearly, needs no temporary space.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <variant>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/spill_sorter.h"
#include "offline/read/paraver/record_parser.h"

namespace extrae::readers::paraver {

class LateRecords {
  // Items have one size, so a line of many events takes several in a row.
  struct SomeEvents {
    model::Location location;
    uint32_t count;
    bool ends_line;
    std::array<classic::Event, 3> events;
  };

  struct Item {
    uint64_t time;
    uint64_t sequence;
    std::variant<model::State, model::Arrow, SomeEvents> content;

    bool operator<(const Item& other) const {
      return std::tie(time, sequence) < std::tie(other.time, other.sequence);
    }
  };

 public:
  void add(const Record& record);
  // Call once, after the last add() and before any Player.
  void finish() { sorter_.finish(); }

  class Player {
   public:
    Player(const LateRecords& records, classic::Sink& sink) : reader_(records.sorter_), sink_(sink) {}

    // Those of the same time wait, since the file had them after every punctual record of that time.
    void play_before(uint64_t time);

   private:
    io::SpillSorter<Item>::Reader reader_;
    classic::Sink& sink_;
    std::vector<classic::Event> line_;
  };

 private:
  io::SpillSorter<Item> sorter_{size_t{16} << 20};
};

}  // namespace extrae::readers::paraver
