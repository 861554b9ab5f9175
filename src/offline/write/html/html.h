// Writes one page that needs nothing else: a timeline, and the tables of the report.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::writers {

void write_html(model::Trace& trace, const std::filesystem::path& path, io::Findings& findings);

}  // namespace extrae::writers
