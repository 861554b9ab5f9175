#include "system/campaign/judge.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <utility>

#include "system/campaign/ledger.h"
#include "system/campaign/stretch.h"

namespace test {
namespace {

constexpr int64_t kRegionType = 60000900;

// The ledger's entry, now that nobody writes to it.
struct Calls {
  int64_t steps;
  int64_t enters;
  int64_t leaves;
  int64_t labels;
  int64_t steps_before_end;
  int64_t shape;
};

std::vector<Calls> read_ledger(const Round& round) {
  std::string bytes = round.sandbox().has("progress") ? round.sandbox().read("progress") : "";
  bytes.resize(sizeof(Ledger));
  std::vector<Calls> ledger(std::tuple_size_v<Ledger>);
  for (size_t number = 0; number < ledger.size(); ++number)
    std::memcpy(&ledger[number], bytes.data() + number * sizeof(Account), sizeof(Calls));
  return ledger;
}

bool is_killed(Promise promise) { return promise == Promise::kKilled || promise == Promise::kNewest; }

// Then there may be no raw file yet.
bool died_before_any_call(Round& round, Promise promise, const std::vector<Calls>& ledger) {
  const bool did = is_killed(promise) && std::ranges::all_of(ledger, [](const Calls& calls) {
                     return calls.steps + calls.enters == 0;
                   });
  if (did) {
    round.run("extrae check .; [ $? -le 1 ]");
    round.count("before any event returned");
  }
  return did;
}

int64_t sum_after(const std::string& said, const std::string& lead) {
  int64_t sum = 0;
  for (size_t at = said.find(lead); at != std::string::npos; at = said.find(lead, at + 1))
    sum += std::stoll(said.substr(at + lead.size()));
  return sum;
}

// So a loss that the ledger cannot show, such as of a definition, fails the round too.
void demand_no_surprise(const std::string& said, Promise promise) {
  std::istringstream lines(said);
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](const char* part) { return line.find(part) != std::string::npos; };
    demand(has("info: closed ") || has("info: regions: ") ||
               (is_killed(promise) && has("its buffers were recovered")) ||
               (promise == Promise::kNewest && has("info: ")) ||
               (promise == Promise::kKeptOrCounted && has(") lost ")),
           "the command said: " + line);
  }
}

void demand_count(const std::string& what, int64_t found, int64_t least, int64_t most) {
  demand(least <= found && found <= most, what + ": found" + words({found}) + ", but the ledger allows" +
                                              words({least}) + " to" + words({most}));
}

std::string name_of(size_t number) { return "writer " + std::to_string(number); }

// What a trace and totals both tell of one writer.
struct Found {
  int64_t count = 0;
  int64_t last = 0;
  int64_t pairs = 0;
  int64_t enters = 0;
};

// A writer whose threads have all ended may have nothing left in the files.
void judge_newest(const std::string& writer, const Calls& calls, const Found& found,
                  const StoredValues& stored) {
  if (stored.last > 0)
    demand_count(writer + ", last stored value", stored.last, calls.steps, calls.steps + 1);
  // An output may begin with the value that stood before the stretch.
  demand_count(writer + ", events", found.count, stored.count_in_stretch, stored.count_in_stretch + 1);
  if (found.count > 0) demand_count(writer + ", last value", found.last, stored.last, stored.last);
  if (calls.shape == kRegion)
    demand_count(writer + ", regions", found.enters, found.count - 1, found.count + 2);
  if (calls.shape == kPair)
    demand_count(writer + ", second events", found.pairs, found.count - 1, found.count + 1);
}

// Returns how many records are missing, where the promise allows that.
int64_t judge_writer(const std::string& writer, Promise promise, const Calls& calls, const Found& found) {
  const bool is_cut_off = promise == Promise::kCutOff;
  const int64_t unreturned = (is_killed(promise) || is_cut_off) && calls.shape != 0 ? 1 : 0;
  const int64_t least = is_cut_off ? calls.steps_before_end : calls.steps;
  demand_count(writer + ", last value", found.last, promise == Promise::kKeptOrCounted ? 0 : least,
               calls.steps + unreturned);
  if (calls.shape == kRegion) {
    demand_count(writer + ", regions", found.enters,
                 is_cut_off ? found.last : std::max(calls.enters, found.last),
                 std::min(calls.enters, found.last) + unreturned);
  }
  if (promise == Promise::kKeptOrCounted) {
    const int64_t made = std::max(found.last, calls.steps);
    return made - found.count + (calls.shape == kPair ? made - found.pairs : 0);
  }
  demand_count(writer + ", events", found.count, found.last, found.last);
  // A call's events may lie in two chunks.
  if (calls.shape == kPair)
    demand_count(writer + ", second events", found.pairs, std::max(least, found.last - 1), found.last);
  return 0;
}

void judge_counts(Round& round, Promise promise, const std::vector<Calls>& ledger,
                  const std::vector<Found>& all_found, const std::string& said) {
  int64_t missing = 0;
  int64_t may_be_open = 0;
  bool has_unreturned = false;
  std::map<int64_t, StoredValues> stored;
  if (promise == Promise::kNewest) stored = read_stretch(round);
  for (size_t number = 0; number < ledger.size(); ++number) {
    const Calls& calls = ledger[number];
    const Found& found = all_found[number];
    if (promise == Promise::kNewest) {
      judge_newest(name_of(number), calls, found, stored[kFirstStepType + static_cast<int64_t>(number)]);
    } else {
      missing += judge_writer(name_of(number), promise, calls, found);
    }
    if (calls.shape == kRegion &&
        (promise == Promise::kCutOff || promise == Promise::kNewest || found.enters > calls.leaves))
      ++may_be_open;
    has_unreturned = has_unreturned || found.last > calls.steps || found.enters > calls.enters;
    round.count("events", found.count + found.pairs + found.enters);
  }
  demand_count("records said to be lost", sum_after(said, ") lost "), missing, missing);
  demand_count("regions left open", sum_after(said, "info: closed "), 0, may_be_open);
  demand_no_surprise(said, promise);
  if (promise == Promise::kKeptOrCounted) round.count("lost and counted", missing);
  if (has_unreturned && is_killed(promise)) round.count("with a call recorded but not returned");
}

std::vector<std::vector<std::string>> report_table(Round& round, const std::string& name, std::string& said) {
  const Result result = round.run("extrae report . --format csv --table " + name);
  said = result.err;
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(result.out);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

size_t column(const std::vector<std::string>& heading, const char* name) {
  return std::ranges::find(heading, name) - heading.begin();
}

std::map<int64_t, Values> values_by_type(const PrvFile& trace) {
  std::map<int64_t, Values> by_type;
  // Where virtual threads take turns on a row, the merge ends the labelled value that each has left open.
  constexpr int64_t kUnmeasuredType = 40000902;
  int64_t previous_type = 0;
  for (const PrvFile::Event& event : trace.events) {
    const bool is_added_end = std::exchange(previous_type, event.type) == kUnmeasuredType && event.value == 0;
    if (!is_added_end) by_type[event.type].push_back(event.value);
  }
  return by_type;
}

void judge_order(const Values& values, const Calls& calls, size_t number, Promise promise) {
  if (values.empty()) return;
  demand(values.front() >= 1 && values.back() <= calls.steps + 1 &&
             std::ranges::adjacent_find(values, std::greater_equal()) == values.end(),
         name_of(number) + " has values that are doubled, changed or out of order");
  demand(promise == Promise::kKeptOrCounted || values.back() - values.front() + 1 == std::ssize(values),
         name_of(number) + " has a gap");
}

}  // namespace

void judge_trace(Round& round, Promise promise) {
  const std::vector<Calls> ledger = read_ledger(round);
  if (died_before_any_call(round, promise, ledger)) return;
  const std::string said =
      round.run(round.sandbox().has("merged.prv") ? "extrae check ." : "extrae merge . -o merged.prv").err;
  PrvFile trace = round.sandbox().load("merged.prv");

  std::map<int64_t, Values> by_type = values_by_type(trace);
  std::vector<Found> all_found(ledger.size());
  for (size_t number = 0; number < ledger.size(); ++number) {
    const auto offset = static_cast<int64_t>(number);
    const Values& values = by_type[kFirstStepType + offset];
    Values& pairs = by_type[kFirstPairType + offset];
    for (int64_t& value : pairs) value -= kPairOffset;
    judge_order(values, ledger[number], number, promise);
    judge_order(pairs, ledger[number], number, promise);
    Found& found = all_found[number];
    found = {std::ssize(values), values.empty() ? 0 : values.back(), std::ssize(pairs)};
    for (const auto& [value, label] : trace.labels[kRegionType]) {
      if (label == name_of(number)) found.enters = std::ranges::count(by_type[kRegionType], value);
    }
    const int64_t labels = promise == Promise::kCutOff ? found.last / 64 - 1 : ledger[number].labels;
    const int64_t first_label =
        promise == Promise::kNewest ? (values.empty() ? labels : values.front() / 64) + 1 : 1;
    for (int64_t value = first_label; ledger[number].shape == kLabels && value <= labels; ++value)
      demand(trace.labels[kFirstStepType + offset].contains(value), name_of(number) + " lacks a label");
  }
  judge_counts(round, promise, ledger, all_found, said);
}

void judge_totals(Round& round, Promise promise) {
  const std::vector<Calls> ledger = read_ledger(round);
  if (died_before_any_call(round, promise, ledger)) return;
  std::vector<Found> all_found(ledger.size());
  std::string said;
  const auto events = report_table(round, "events", said);
  for (const auto& row : events) {
    const auto cell = [&](const char* name) { return row.at(column(events.front(), name)); };
    if (!cell("value").empty()) continue;  // a type with few values also has a row for each
    for (size_t number = 0; number < ledger.size(); ++number) {
      if (cell("type") == std::to_string(kFirstPairType + number))
        all_found[number].pairs = std::stoll(cell("count"));
      if (cell("type") != std::to_string(kFirstStepType + number)) continue;
      const int64_t count = std::stoll(cell("count"));
      const int64_t first = std::stoll(cell("min"));
      const int64_t last = std::stoll(cell("max"));
      demand(count == last - first + 1 && 2 * std::stoll(cell("sum")) == (first + last) * count,
             name_of(number) + " has the totals of other values than a run from first to last");
      all_found[number].count = count;
      all_found[number].last = last;
    }
  }
  if (std::ranges::count(ledger, int64_t{kRegion}, &Calls::shape) > 0) {
    const auto regions = report_table(round, "regions", said);
    for (const auto& row : regions) {
      for (size_t number = 0; number < ledger.size(); ++number) {
        if (row.at(column(regions.front(), "region")) == name_of(number))
          all_found[number].enters = std::stoll(row.at(column(regions.front(), "calls")));
      }
    }
  }
  judge_counts(round, promise, ledger, all_found, said);
}

}  // namespace test
