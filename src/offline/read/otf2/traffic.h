// The messages, collectives and one-sided transfers of one location. The archive has them somewhere inside
// their calls, and the model at the calls' ends, as Extrae does.
#pragma once

#include "offline/classic/imported_types.h"
#include "offline/read/otf2/communicators.h"
#include "offline/read/otf2/records.h"

namespace extrae::readers::otf2 {

// What all locations are read with, and into.
struct Reading {
  const Definitions& definitions;
  model::Header& header;
  classic::ImportedTypes& types;
  Communicators& communicators;
  Records& records;
  model::Repairs repairs{};
  uint64_t misplaced = 0;              // messages and operations whose communicator or rank is not defined
  uint64_t bare_collectives = 0;       // calls without a record of their operation
  uint64_t ungrouped_collectives = 0;  // those that have a size all the same, which are not counted as bare
};

class Traffic {
 public:
  struct Message {
    uint32_t rank, communicator, tag;
    uint64_t size;
    std::optional<uint64_t> request{};
    std::optional<int64_t> whole_tag{};
  };
  struct Operation {
    uint32_t communicator, rank;  // of the root or the target
    uint64_t sent, received;
    uint32_t window = 0;
  };

  Traffic(Reading& reading, uint32_t thread)
      : reading_(reading), thread_(thread), task_(reading.header.topology.threads[thread].task) {}

  void begin_call(Position position, classic::Event event, model::Role role) {
    calls_.push_back({position, event, role});
  }
  void end_call(Position position);

  void send(uint64_t time, const Message& message);
  void receive(uint64_t time, const Message& message);
  // A nonblocking receive or collective.
  void post(uint64_t time, uint64_t request);
  void complete(uint64_t request) { requests_.erase(request); }
  void cancel(uint64_t request);
  void collective(Operation operation, std::optional<uint64_t> request = {});
  // For a collective without a record of its operation. It is ignored unless the open call is of that kind.
  void size_collective(model::Pattern pattern, uint64_t block);
  void transfer(const Operation& operation);

 private:
  struct Call {
    Position position;
    classic::Event event;
    model::Role role;
    std::optional<model::Operation> operation{};
    bool is_sized = false;
  };
  struct Request {
    MessageEnd end;
    std::optional<Call> call;
  };

  std::optional<MessageEnd> end_of(uint64_t time, const Message& message, bool is_send);
  void keep(const MessageEnd& end);
  void remember(uint64_t id, const Request& request);
  const Communicator* communicator_of(const Operation& operation);
  void describe(const Call& call, classic::ImportedTypes::CallKey key, uint64_t value);

  Reading& reading_;
  uint32_t thread_;
  uint32_t task_;
  std::vector<Call> calls_;
  std::vector<MessageEnd> ends_;  // until their call ends
  std::unordered_map<uint64_t, Request> requests_;
};

}  // namespace extrae::readers::otf2
