#include "tools/extrae/output_names.h"

#include <fmt/format.h>

#include "offline/io/pending_path.h"
#include "offline/open/recorded_run.h"
#include "shared/config/output_names.h"
#include "shared/platform/file_system.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

namespace fs = std::filesystem;

std::vector<fs::path> files_of(const std::string& trace) {
  const auto with = [](fs::path path, const char* extension) { return path.replace_extension(extension); };
  const fs::path plain = trace.ends_with(".gz") ? with(trace, "") : fs::path(trace);
  if (plain.extension() == ".prv") return {trace, with(plain, ".pcf"), with(plain, ".row")};
  return {trace};
}

std::string expanded_name(const std::string& output, const model::Header& header) {
  config::NameFacts facts{0, "", header.start_wall_ns};
  if (const model::Topology& topology = header.topology; !topology.tasks.empty()) {
    facts.pid = topology.tasks.front().pid;
    if (topology.tasks.front().node < topology.nodes.size())
      facts.host = topology.nodes[topology.tasks.front().node].name;
  }
  platform::Path expanded;
  config::expand_names(output, facts, expanded);
  return expanded.c_str();
}

std::string unused_name(const std::string& output) {
  std::string name = output;
  for (int copy = 1; fs::exists(name); ++copy) name = readers::numbered_name(output, copy);
  return name;
}

void protect_inputs(const std::vector<fs::path>& inputs, const std::string& output) {
  for (const fs::path& read : inputs) {
    for (const fs::path& written : files_of(output)) {
      if (std::error_code is_missing; fs::equivalent(read, written, is_missing)) {
        throw UsageError(fmt::format("cannot write {}: it would replace {} of the input; choose another name",
                                     output, read.string()));
      }
    }
  }
}

void set_aside(const fs::path& output) {
  if (fs::is_regular_file(output)) fs::rename(io::target_of(output), io::earlier_run_of(output));
}

uint64_t written_ns(const fs::path& output) {
  struct stat status{};
  return stat(output.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? platform::modified_ns(status) : 0;
}

}  // namespace extrae::cli
