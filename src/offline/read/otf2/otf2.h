// Reads an OTF2 archive of any tool. Memory grows with its definitions, and not with its events.
#pragma once

#include <memory>

#include "offline/io/progress.h"
#include "offline/model/trace.h"

namespace extrae::readers {

// `progress` must outlive the result.
std::unique_ptr<model::Trace> read_otf2(const std::filesystem::path& anchor, io::Progress& progress,
                                        io::Findings& findings);

}  // namespace extrae::readers
