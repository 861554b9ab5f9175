#include "offline/write/html/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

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
  findings.warn_of(output + ": there is no room for the attributes of ", kept.bare_slices(), "slice", "");
  if (kept.arrows() < counts.arrows()) {
    findings.note(
        fmt::format("{}: the arrows are a sample of {} among {}", output, kept.arrows(), counts.arrows()));
  }
}

// The trace as the page's tables see it. Their first replay also counts the items, and their second encodes
// them, which saves two of the page's own.
struct PagePasses final : model::Trace {
  PagePasses(model::Trace& source, const std::string& name, io::Findings& found)
      : trace(source), output(name), findings(found) {}

  const model::Header& header() const override { return trace.header(); }
  void read_totals(model::Totals& totals, io::Findings& found) override { trace.read_totals(totals, found); }
  classic::Trace* classic_events() override { return trace.classic_events(); }

  model::Repairs replay(model::Sink& sink) override {
    if (!std::exchange(is_counted, true))
      return html::route_to_lines(trace, types, counts, sink, output, findings);
    return encoder ? trace.replay(sink) : encode(sink);
  }

  model::Repairs encode(model::Sink& also) {
    encoder = nullptr;  // so that two never take memory at once
    encoder = std::make_unique<html::LineEncoder>(header(), counts, budget, types);
    io::Findings repeated;
    return header().is_profile ? model::Repairs()
                               : html::route_to_lines(trace, types, *encoder, also, output, repeated);
  }

  model::Trace& trace;
  const std::string& output;
  io::Findings& findings;
  html::Types types;
  html::ItemCounts counts;
  bool is_counted = false;
  html::Budget budget;
  std::unique_ptr<html::LineEncoder> encoder;
};

}  // namespace

void write_html(model::Trace& trace, const std::filesystem::path& path, io::Findings& findings) {
  const std::string output = path.string();
  PagePasses passes(trace, output, findings);

  html::Budget& budget = passes.budget;
  // The first pass has reported the repairs that the tables make.
  io::Findings repeated;
  const html::Bytes outline = html::outline_of(
      trace.header(), path.stem().string(),
      report::make_tables(passes, report::table_names(), trace.header().is_profile ? findings : repeated,
                          {.wanted_rows = html::kMostTableRows}),
      findings, passes.types, passes.counts);

  // What an item takes depends on its names and attributes, so a page may need another try.
  for (int attempt = 1;; ++attempt) {
    if (model::Sink nobody; attempt > 1 || !passes.encoder) passes.encode(nobody);
    html::LineEncoder& encoder = *passes.encoder;
    html::Bytes data = outline;
    encoder.finish(data);
    const html::PageFile page(data.view());
    const bool can_shrink =
        encoder.items() <= budget.items + encoder.items_beyond_budget() && budget.items > kLeastBudget.items;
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
    report_detail(passes.counts, encoder, output, findings);
    if (page.size() > kMostBytes) {
      findings.note(fmt::format("{}: it takes {} MB even so, for its {} and their names", output,
                                page.size() / 1'000'000, io::counted(passes.counts.lines(), "line")));
    }
    return;
  }
}

}  // namespace extrae::writers
