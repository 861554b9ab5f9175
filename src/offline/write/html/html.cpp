#include "offline/write/html/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "offline/analyse/tables/report.h"
#include "offline/write/html/detail.h"
#include "offline/write/html/line_encoder.h"
#include "offline/write/html/outline.h"
#include "offline/write/html/page_file.h"
#include "offline/write/html/tables.h"

namespace extrae::writers {
namespace {

constexpr size_t kMostBytes = 19'500'000;
// With less than this there would be little to see, so the page is rather too large.
constexpr html::Budget kLeastBudget{.items = 1000, .arrows = 1000};

uint64_t share_of(uint64_t count, double share) {
  return static_cast<uint64_t>(static_cast<double>(count) * share);
}

void report_detail(const html::ItemCounts& counts, const html::LineEncoder& kept, const std::string& output,
                   io::Findings& findings) {
  if (kept.items() < counts.items()) {
    findings.note(fmt::format("{}: on busy rows, what is shorter than {:.0f} ns is summarised", output,
                              std::ldexp(1.0, kept.detail().level)));
  }
  if (kept.bare_slices() > 0) {
    findings.warn(fmt::format("{}: there is no room for the attributes of {}", output,
                              io::counted(kept.bare_slices(), "slice")));
  }
  if (kept.arrows() < counts.arrows()) {
    findings.note(
        fmt::format("{}: the arrows are a sample of {} among {}", output, kept.arrows(), counts.arrows()));
  }
}

}  // namespace

void write_html(model::Trace& trace, const std::filesystem::path& path, io::Findings& findings) {
  const std::string output = path.string();
  html::Types types;
  html::ItemCounts counts;
  const bool is_profile = trace.header().is_profile;
  if (!is_profile) html::route_to_lines(trace, types, counts, output, findings);

  // Later passes make the same repairs.
  io::Findings repeated;
  const html::Bytes outline =
      html::outline_of(trace.header(), path.stem().string(),
                       report::make_tables(trace, report::table_names(), is_profile ? findings : repeated,
                                           html::kMostTableRows),
                       findings, types, counts);

  // What an item takes depends on its names and attributes, so a page may need another try.
  html::Budget budget;
  for (int attempt = 1;; ++attempt) {
    html::LineEncoder encoder(trace.header(), counts, budget, types);
    if (!is_profile) html::route_to_lines(trace, types, encoder, output, repeated);
    html::Bytes data = outline;
    encoder.finish(data);
    const html::PageFile page(data.view());
    const bool can_shrink = encoder.items() <= budget.items && budget.items > kLeastBudget.items;
    if (encoder.bare_slices() > 0 && can_shrink) {
      const auto described = static_cast<double>(encoder.described_slices());
      const double share = 0.9 * described / (described + static_cast<double>(encoder.bare_slices()));
      budget.items = std::max(share_of(encoder.items(), share), kLeastBudget.items);
      continue;
    }
    if (page.size() > kMostBytes && can_shrink) {
      // Summaries take more than slices, and some of the page does not shrink at all.
      const double share = std::pow(0.6, attempt) * kMostBytes / static_cast<double>(page.size());
      budget = {std::max(share_of(encoder.items(), share), kLeastBudget.items),
                std::max(share_of(encoder.arrows(), share), kLeastBudget.arrows)};
      continue;
    }
    page.write(path);
    report_detail(counts, encoder, output, findings);
    if (page.size() > kMostBytes) {
      findings.note(fmt::format("{}: it takes {} MB even so, for its {} and their names", output,
                                page.size() / 1'000'000, io::counted(counts.lines(), "line")));
    }
    return;
  }
}

}  // namespace extrae::writers
