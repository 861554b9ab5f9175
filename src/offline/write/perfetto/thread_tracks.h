// The processes and threads of a trace, as Perfetto's tracks.
#pragma once

#include <vector>

#include "offline/model/trace.h"
#include "offline/write/perfetto/packet_writer.h"

namespace extrae::writers::perfetto {

// Returns, for each thread, the group that its tracks go in.
std::vector<TrackId> add_thread_tracks(const model::Topology& topology, PacketWriter& packets);

}  // namespace extrae::writers::perfetto
