// The records of a .prv that a team writes. Each member writes a stretch of time to a hidden file, and then
// copies it to its place in the leader's. Compressed parts are gzip members, which may follow each other.
#pragma once

#include "offline/io/pending_path.h"
#include "offline/io/team.h"

namespace extrae::writers::paraver {

// The parts are in falling order of rank. `head` is the leader's finished file, and null in the others.
void append_parts(const io::PendingPath* head, const io::PendingPath& part, io::Team& team);

}  // namespace extrae::writers::paraver
