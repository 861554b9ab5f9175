// The processes and threads of a trace, as Perfetto's tracks.
#pragma once

#include <vector>

#include "offline/write/perfetto/packet_writer.h"
#include "offline/model/trace.h"

namespace extrae::exporters::perfetto {

// Returns, for each thread, the group that its tracks go in.
std::vector<TrackId> add_thread_tracks(const model::Topology& topology, PacketWriter& packets);

}  // namespace extrae::exporters::perfetto
