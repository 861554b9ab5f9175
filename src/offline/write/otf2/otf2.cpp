#include "offline/write/otf2/otf2.h"

#include "offline/io/pending_path.h"
#include "offline/write/otf2/definitions.h"
#include "offline/write/otf2/survey.h"
#include "offline/write/otf2/translator.h"

namespace extrae::writers {
namespace {

void write_archive(const otf2::ArchivePaths& paths, model::Trace& trace, const otf2::Share& share,
                   const std::string& output, io::Findings& findings) {
  otf2::References references(trace);
  otf2::Communicators communicators(trace.header());
  otf2::SpanEnds span_ends(share, communicators);
  const std::vector<uint64_t> activity = otf2::survey(trace, share, references, span_ends, output, findings);
  span_ends.finish(output, findings);
  otf2::Archive archive(paths, otf2::largest_definition(trace.header(), references), output);
  otf2::EventFiles files(archive, share, activity);
  const size_t defined = references.size();
  model::Repairs repairs = otf2::translate(trace, references, span_ends, files);
  // The other members would not know a new definition.
  if (share.team().size() > 1 && references.size() != defined)
    throw io::Error("cannot write " + output +
                    ": its two passes need different definitions; merge on one rank");
  const std::vector<uint64_t> event_counts = files.finish();
  share.team().add_up({&repairs.stray_ends, &repairs.left_open, &repairs.too_deep});
  repairs.report(output, findings);
  if (share.team().leads())
    otf2::write_definitions(archive, trace.header(), references, communicators, event_counts);
  if (const uint64_t complete_from = trace.header().complete_from)
    archive.set_property("EXTRAE::COMPLETE_FROM_NS", std::to_string(complete_from));
  archive.close();
}

}  // namespace

void write_otf2(model::Trace& trace, io::Team& team, const std::filesystem::path& path,
                io::Findings& findings) {
  const io::PendingPath pending(path);
  const otf2::ArchivePaths made = otf2::paths_of(pending.hidden() / "archive.otf2");

  const otf2::Share share(trace.header().topology, team);
  write_archive(made, trace, share, path.string(), findings);
  share.hand_over(made.locations, path);
  if (!team.leads()) return;

  // Again, since the traced program or another output may have taken a name since the first check.
  otf2::check_replaceable(path);
  const otf2::ArchivePaths wanted = otf2::paths_of(path);
  pending.commit_entries({{made.locations, wanted.locations},
                          {made.definitions, wanted.definitions},
                          {made.anchor, wanted.anchor}});
}

}  // namespace extrae::writers
