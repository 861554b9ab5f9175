// The labels that EXTRAE_LABELS adds to a trace. A file that cannot be read costs only its labels.
#pragma once

#include <string>
#include <string_view>

#include "offline/classic/types.h"
#include "offline/io/findings.h"

namespace extrae::readers {

// False if the path is empty, or the file cannot be read.
bool add_labels(const std::string& path, classic::Overrides& overrides, io::Findings& findings);

// The file as a run file holds it, and the labels from that.
std::string text_of_labels(const std::string& path);
void add_saved_labels(std::string_view text, classic::Overrides& overrides, io::Findings& findings);

}  // namespace extrae::readers
