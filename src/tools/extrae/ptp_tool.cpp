// The program is started as it is, with variables, and not under `extrae run`: PTP may put a launcher in
// front, and each rank would then be a run of its own.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "offline/analyse/tables/report.h"
#include "offline/io/text.h"
#include "shared/config/values.h"
#include "tools/extrae/config_texts.h"
#include "tools/extrae/libraries.h"

namespace extrae::cli {
namespace {

using config::Kind;
using config::SettingInfo;

// The steps rely on these to find the raw files and the outputs, or they are for other front-ends.
constexpr auto kFixedSettings =
    std::to_array<std::string_view>({"on", "dir", "final_dir", "run_dir", "cmd_prefix", "keep_mpits"});
constexpr auto kFileSettings =
    std::to_array<std::string_view>({"config_file", "merge_binary", "labels", "functions", "filter",
                                     "scorep_filtering_file", "vt_filter_spec"});

// PTP's parser refuses a <toolset> around the tool.
constexpr std::string_view kTool = R"(<?xml version="1.0" encoding="UTF-8"?>
<tool name="Extrae SDK">
  <compile replace="true">
    <CC command="extrae" group="extrae">
      <argument value="cc"/>
    </CC>
    <CXX command="extrae" group="extrae">
      <argument value="c++"/>
    </CXX>
  </compile>
  <execute>
    <global>
      <envvar flag="EXTRAE_ON" value="1"/>
      <envvar flag="EXTRAE_FINAL_DIR" value="extrae-raw"/>
{settings}    </global>
  </execute>
  <analyze>
    <utility command="extrae" group="extrae">
      <argument value="merge"/>
      <argument value="extrae-raw"/>
      <argument value="--output=extrae.html"/>
    </utility>
    <utility command="extrae" group="extrae">
      <argument value="report"/>
      <argument value="extrae-raw"/>
      <optionpane title="Extrae: Report" separatewith="" enclosevalues="">
        <togoption label="Table" optname="--table" tooltip="Print this table in place of the summary" defstate="false">
          <optvalue type="combo" items="{tables}"/>
        </togoption>
      </optionpane>
    </utility>
  </analyze>
</tool>
)";

std::string escaped(std::string_view text) {
  return io::replaced(io::replaced(io::replaced(text, '&', "&amp;"), '<', "&lt;"), '"', "&quot;");
}

// A switch sets its variable only when it leaves its default, or it would overrule an extrae.xml.
std::string field_of(const SettingInfo& entry) {
  if (entry.kind == Kind::kSwitch)
    return fmt::format(R"(type="toggle" seton="{}")", entry.default_value == "1" ? 0 : 1);
  const std::string initial = escaped(readable_value(entry, entry.default_value));
  if (entry.kind == Kind::kChoice && !has_rule(entry, config::kPerSet)) {
    std::vector<std::string_view> items;
    for (std::string_view rest = entry.choices; !rest.empty();) items.push_back(config::take_item(rest, '|'));
    return fmt::format(R"(type="combo" items="{}" default="{}")",
                       escaped(fmt::to_string(fmt::join(items, ":::"))),
                       initial.empty() ? escaped(items.front()) : initial);
  }
  const bool is_file = std::ranges::count(kFileSettings, entry.name) > 0;
  return fmt::format(R"(type="{}" default="{}")", is_file ? "file" : "text", initial);
}

std::string option(std::string_view label, std::string_view variable, std::string tip,
                   std::string_view field) {
  std::erase(tip, '`');
  return fmt::format(
      R"(        <togoption label="{}" optname="{}" tooltip="{}" defstate="false" envvar="true">
          <optvalue {}/>
        </togoption>
)",
      label, variable, escaped(tip), field);
}

std::string pane(std::string_view title, std::string_view options) {
  return fmt::format("      <optionpane title=\"Extrae: {}\">\n{}      </optionpane>\n", escaped(title),
                     options);
}

std::string pane_of(const config::Topic& topic) {
  std::string options;
  for (const SettingInfo& entry : config::kSettings) {
    if (&topic_of(entry) != &topic || std::ranges::count(kFixedSettings, entry.name) > 0) continue;
    const bool turns_off = entry.kind == Kind::kSwitch && entry.default_value == "1";
    options += option(fmt::format("{}{}", entry.name, turns_off ? ": off" : ""), entry.variable,
                      std::string(config::meaning_of(entry)), field_of(entry));
  }
  return pane(topic.title, options);
}

}  // namespace

std::string ptp_tool_xml() {
  const std::string module = library_directory() / "libextrae-mpi.so";
  std::string settings =
      pane("Modules", option("preload", "LD_PRELOAD", "The modules to load, with colons between them",
                             fmt::format(R"(type="text" default="{}")", escaped(module))));
  for (const config::Topic& topic : config::kTopics) settings += pane_of(topic);
  return fmt::format(kTool, fmt::arg("settings", settings),
                     fmt::arg("tables", fmt::join(report::table_names(), ":::")));
}

}  // namespace extrae::cli
