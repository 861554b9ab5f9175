#include "offline/write/paraver/paraver.h"

#include <fmt/format.h>

#include <optional>

#include "offline/classic/encoder.h"
#include "offline/io/output_file.h"
#include "offline/write/paraver/joint_body.h"
#include "offline/write/paraver/label_files.h"
#include "offline/write/paraver/prv_writer.h"

namespace extrae::writers {
namespace {

namespace fs = std::filesystem;

fs::path beside(fs::path prv_path, const char* extension) {
  if (prv_path.extension() == ".gz") prv_path.replace_extension();
  return prv_path.replace_extension(extension);
}

// Null if the input has that very file: it still fits, and may hold more than we read of it.
std::unique_ptr<io::OutputFile> open_beside(const fs::path& input, const fs::path& output,
                                            const char* extension) {
  std::error_code is_missing;
  const bool is_prv = input.native().ends_with(".prv") || input.native().ends_with(".prv.gz");
  if (is_prv && fs::equivalent(beside(input, extension), beside(output, extension), is_missing))
    return nullptr;
  return std::make_unique<io::OutputFile>(beside(output, extension));
}

}  // namespace

void write_paraver(model::Trace& trace, model::Trace& share, io::Team& team,
                   const std::filesystem::path& prv_path, io::Findings& findings) {
  const model::Header& header = trace.header();
  if (header.topology.threads.size() > kMostParaverRows) {
    throw io::Error(fmt::format("cannot write {}: it needs {} rows at once, and Paraver loads at most {}",
                                prv_path.string(), header.topology.threads.size(), kMostParaverRows));
  }
  io::OutputFile prv(prv_path);
  if (team.leads()) paraver::write_head(header, prv);
  // The leader's share comes last, so it cannot follow the head at once.
  std::optional<io::OutputFile> last_part;
  io::OutputFile& part = team.leads() && team.size() > 1 ? last_part.emplace(prv_path) : prv;
  const std::shared_ptr<classic::Trace> events = classic::events_of(trace);
  const paraver::Decimals decimals = paraver::choose_decimals(*events);
  paraver::replay_in_fixed_point(*(&share == &trace ? events : classic::events_of(share)), decimals,
                                 *paraver::make_record_writer(header.topology, part), prv_path.string(), team,
                                 findings);
  const io::PendingPath* joint = team.leads() ? prv.finish() : nullptr;
  if (team.size() > 1) paraver::append_parts(joint, *part.finish(), team);
  if (!team.leads()) return;
  std::vector<const io::PendingPath*> finished;
  const auto pcf = open_beside(header.origin, prv_path, ".pcf");
  if (pcf != nullptr) {
    paraver::write_pcf(header, events->types(), decimals, *pcf);
    finished.push_back(pcf->finish());
  }
  const auto row = open_beside(header.origin, prv_path, ".row");
  if (row != nullptr) {
    paraver::write_row(header.topology, *row);
    finished.push_back(row->finish());
  }
  finished.push_back(joint);
  io::PendingPath::commit(finished);
}

}  // namespace extrae::writers
