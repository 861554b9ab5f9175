// Reads any tool's Paraver trace: NAME.prv or NAME.prv.gz, with NAME.pcf and NAME.row if they are there.
#pragma once

#include <filesystem>
#include <memory>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"
#include "offline/io/progress.h"
#include "offline/model/input.h"

namespace extrae::readers {

// Reads the file through, for the header and all findings; each replay reads it again. The file stays open,
// so an output may take its name meanwhile. Throws io::Error if no record can be used.
std::unique_ptr<model::Input> read_paraver(const std::filesystem::path& prv_path,
                                           const classic::Overrides& overrides, io::Progress& progress,
                                           io::Findings& findings);

}  // namespace extrae::readers
