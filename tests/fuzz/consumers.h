// What a trace goes through once it has been read.
#pragma once

#include "offline/model/trace.h"

namespace fuzz {

// Holds the trace to the promises of model/trace.h. Then it goes to one of the writers, the report or the
// filter, by `choice`; a negative one stands for all of them.
void consume(extrae::model::Trace& trace, int choice);

}  // namespace fuzz
