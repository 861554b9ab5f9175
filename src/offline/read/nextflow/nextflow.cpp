#include "offline/read/nextflow/nextflow.h"

#include "offline/read/nextflow/file_text.h"
#include "offline/read/nextflow/journal.h"
#include "offline/read/nextflow/trace_file.h"
#include "shared/platform/unicode.h"

namespace extrae::readers {

std::unique_ptr<nextflow::Run> read_nextflow(const std::filesystem::path& path, io::Findings& findings) {
  auto run = std::make_unique<nextflow::Run>(nextflow::Run{.path = path.string()});
  nextflow::FileText file = nextflow::read_whole(path);
  if (!file.damage.empty()) {
    findings.damage(run->path + ": " + file.damage);
    file.text.resize(file.text.rfind('\n') + 1);
  }
  if (!platform::is_utf8(file.text))
    findings.warn(run->path +
                  " is neither UTF-8 nor UTF-16, so some letters show as bytes; save it as UTF-8");
  if (nextflow::is_journal(file.text)) {
    nextflow::read_journal(file.text, *run, findings);
  } else {
    nextflow::read_trace_file(file.text, *run, findings);
  }
  return run;
}

bool is_nextflow_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    const std::string text = nextflow::read_beginning(path).text;
    return nextflow::is_journal(text) || nextflow::is_trace_file(text);
  } catch (const io::Error&) {
    return false;
  }
}

}  // namespace extrae::readers
