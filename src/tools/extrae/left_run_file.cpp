#include "tools/extrae/left_run_file.h"

#include <algorithm>
#include <filesystem>

#include "offline/read/raw/run_file/run_file.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"

namespace extrae::cli {

namespace fs = std::filesystem;

void set_aside_run_file(const std::string& output) {
  const std::string name = readers::run_file_beside(output);
  if (raw::begins_as_run_file(name)) set_aside(name);
}

std::string leave_run_file(readers::RecordedRun& run, const std::vector<std::string>& written,
                           bool overwrites, uint64_t start_ns, io::Findings& findings) {
  if (const auto named = std::ranges::find_if(written, names_run_file); named != written.end()) return *named;
  try {
    std::string name = readers::run_file_beside(written.front());
    if (!overwrites || !raw::begins_as_run_file(name) || written_ns(name) >= start_ns)
      name = unused_name(name);
    run.save(name);
    // It has all that the output has, so it must be no easier to read. Some file systems have no permissions.
    std::error_code ignored;
    fs::permissions(name, ~fs::status(written.front(), ignored).permissions() & fs::perms::all,
                    fs::perm_options::remove, ignored);
    return name;
  } catch (const std::runtime_error& error) {
    findings.warn(error.what());
    return "";
  }
}

}  // namespace extrae::cli
