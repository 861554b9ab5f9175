// A trace of classic events, as raw files and .prv files hold one. Its other records are the model's.
#pragma once

#include <span>

#include "offline/classic/types.h"

namespace extrae::classic {

class Sink {
 public:
  virtual ~Sink() = default;

  // A record: events that one thread had at one time.
  virtual void events(model::Location location, uint64_t time, std::span<const Event> events) = 0;
  virtual void state(const model::State& /*state*/) {}
  virtual void arrow(const model::Arrow& /*arrow*/) {}
  // `call` stands for the operation's own.
  virtual void operation(const model::Operation& /*operation*/, Event /*call*/) {}
};

class Definitions;

// Its calls are those of model::Trace.
class Trace {
 public:
  virtual ~Trace() = default;

  virtual const model::Header& header() const = 0;
  // A type is here before its first event is replayed.
  virtual const Types& types() const = 0;
  virtual void replay(Sink& sink) = 0;
  virtual void read_totals(Definitions& /*definitions*/, model::Totals& /*totals*/,
                           io::Findings& /*findings*/) {}
};

}  // namespace extrae::classic
