#include "offline/open/labels.h"

#include "offline/read/paraver/label_files.h"
#include "offline/read/paraver/size_limits.h"

namespace extrae::readers {
namespace {

void read_labels(io::File file, classic::Overrides& overrides, io::Findings& findings) {
  io::Findings flaws;
  paraver::Pcf labels = paraver::read_pcf(std::move(file), flaws);
  overrides.labels = std::move(labels.types);
  overrides.states = std::move(labels.states);
  // Not as damage, which would be taken for the input's.
  for (const io::Finding& flaw : flaws.all()) findings.warn(flaw.text);
}

}  // namespace

bool add_labels(const std::string& path, classic::Overrides& overrides, io::Findings& findings) {
  if (path.empty()) return false;
  try {
    read_labels(io::File::open(path), overrides, findings);
    return true;
  } catch (const io::Error& error) {
    findings.warn(std::string("EXTRAE_LABELS is ignored: ") + error.what());
    return false;
  }
}

std::string text_of_labels(const std::string& path) {
  std::string text;
  io::LineReader lines(path, paraver::kLongestLabelLine);
  for (std::string_view line; lines.next(line);) text.append(line).append("\n");
  return text;
}

void add_saved_labels(std::string_view text, classic::Overrides& overrides, io::Findings& findings) {
  if (text.empty()) return;
  try {
    // It would be unpacked to any size.
    if (text.starts_with("\x1f\x8b")) throw io::Error("they are not text");
    io::File file = io::File::temporary();
    file.write(0, std::as_bytes(std::span(text)));
    file.call_it("the run file's labels");
    read_labels(std::move(file), overrides, findings);
  } catch (const io::Error& error) {
    findings.warn(std::string("the run file's labels are ignored: ") + error.what());
  }
}

}  // namespace extrae::readers
