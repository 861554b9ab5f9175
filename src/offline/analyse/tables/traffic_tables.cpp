// Who sent how much to whom, from which line, and how fast.
#include <map>
#include <tuple>

#include "offline/analyse/tables/tables.h"
#include "offline/model/site.h"

namespace extrae::report {
namespace {

constexpr const char* kUnknown = "(unknown)";

Cell text_or_nothing(const std::string& text) { return text.empty() ? Cell() : Cell(text); }

void note_targets(const Totals& totals, Table& table) {
  note_of("The targets of ", totals.caveats.assumed_targets, "one-sided call",
          " are taken as ranks of the world, since the trace does not give the window's group.", table);
  note_of("Left out ", totals.caveats.unknown_targets, "one-sided call", " whose target is not in the trace.",
          table);
}

// `describe` gives the number and the name of one end.
template <typename Describe>
void add_pairs(const BoundedMap<IndexPair, model::PairTotals>& pairs, size_t most_rows, Unit end_unit,
               Describe describe, Table& table) {
  table.columns = {{"sender", end_unit},
                   {"receiver", end_unit},
                   {"count", Unit::kCount},
                   {"bytes", Unit::kBytes},
                   {"one_sided_count", Unit::kCount},
                   {"one_sided_bytes", Unit::kBytes},
                   {"sender_name"},
                   {"receiver_name"}};
  std::vector<uint32_t> order = heaviest_first(pairs, [&](uint32_t index) {
    return std::tuple(pairs[index].all.bytes, pairs[index].all.count, ~pairs.key(index).first,
                      ~pairs.key(index).second);
  });
  if (order.size() > most_rows) {
    table.title +=
        ": the first " + std::to_string(most_rows) + " of " + std::to_string(order.size()) + " pairs";
    order.resize(most_rows);
  }
  const bool has_one_sided =
      std::ranges::any_of(order, [&](uint32_t index) { return pairs[index].one_sided.count > 0; });
  for (const uint32_t index : order) {
    const std::pair<Cell, Cell> other{Cell(), kOtherName};
    const auto [sender, sender_name] = index == kOther ? other : describe(pairs.key(index).first);
    const auto [receiver, receiver_name] = index == kOther ? other : describe(pairs.key(index).second);
    const auto& [all, one_sided] = pairs[index];
    table.rows.push_back({sender, receiver, all.count, all.bytes,
                          has_one_sided ? Cell(one_sided.count) : Cell(),
                          has_one_sided ? Cell(one_sided.bytes) : Cell(), sender_name, receiver_name});
  }
  if (table.rows.empty()) table.notes.emplace_back("The trace has no messages or one-sided transfers.");
  note_overflow(pairs, "pairs", table);
}

std::string label_or(const model::Label& label, const char* if_absent) {
  return label.definition != nullptr ? label.text() : if_absent;
}

// The conventions of the UPC Operations Microbenchmarking Suite.
uint64_t bandwidth_factor(Pattern pattern, uint64_t group_size) {
  switch (pattern) {
    case Pattern::kBroadcast:
    case Pattern::kScatter:
    case Pattern::kGather: return group_size;
    case Pattern::kAllGather:
    case Pattern::kConcatenate: return group_size + group_size * group_size;
    case Pattern::kAllToAll: return group_size * group_size;
    default: return 1;
  }
}

}  // namespace

Table task_pair_table(const TableInput& input, size_t most_rows) {
  Table table{"comm", "Traffic between tasks", {}};
  const auto describe = [&](uint32_t task) {
    return std::pair<Cell, Cell>(uint64_t{task} + 1, text_or_nothing(input.header.topology.tasks[task].name));
  };
  add_pairs(input.totals.task_pairs, most_rows, Unit::kIdentifier, describe, table);
  note_targets(input.totals, table);
  return table;
}

Table task_pair_table(const TableInput& input) { return task_pair_table(input, SIZE_MAX); }

Table thread_pair_table(const TableInput& input) {
  Table table{"thread-comm", "Traffic between threads", {}};
  const std::vector<std::string> numbers = thread_numbers(input.header.topology);
  const auto describe = [&](uint32_t thread) {
    return std::pair<Cell, Cell>(numbers[thread],
                                 text_or_nothing(input.header.topology.threads[thread].name));
  };
  add_pairs(input.totals.thread_pairs, SIZE_MAX, Unit::kText, describe, table);
  note_targets(input.totals, table);
  return table;
}

Table site_table(const TableInput& input) {
  Table table{"sites",
              "Traffic and calls, by source line",
              {{"site"},
               {"function"},
               {"operation"},
               {"count", Unit::kCount},
               {"bytes", Unit::kBytes},
               {"buffer_bytes", Unit::kBytes},
               {"calls", Unit::kCount},
               {"total_ns", Unit::kNanoseconds}}};
  const auto& sites = input.totals.sites;
  // Extrae gives each address a value, so one line may have several.
  using Names = std::tuple<std::string, std::string, std::string>;
  std::map<Names, model::SiteTotals> by_name;
  bool has_lines = false;
  uint64_t system_calls = 0;
  for (uint32_t index = sites.has_overflowed() ? kOther : 1; index < sites.end(); ++index) {
    const model::Site& site = sites.key(index);
    has_lines = has_lines || site.line.definition != nullptr;
    if (site.line.definition != nullptr && is_system_line(site.line)) system_calls += sites[index].calls;
    model::SiteTotals& sum =
        by_name[{label_or(site.line, index == kOther ? kOtherName : kUnknown), label_or(site.function, ""),
                 label_or({site.call.category, site.call.id}, "")}];
    sum.calls += sites[index].calls;
    add_to(sum.time, sites[index].time);
    sum.traffic.add(sites[index].traffic);
    add_to(sum.buffer_bytes, sites[index].buffer_bytes);
  }
  std::vector<std::pair<Names, model::SiteTotals>> rows(by_name.begin(), by_name.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) {
    return std::pair(row.second.time, row.second.traffic.bytes);
  });
  for (const auto& [names, sum] : rows) {
    const auto& [line, function, call] = names;
    table.rows.push_back({line, text_or_nothing(function), text_or_nothing(call), sum.traffic.count,
                          sum.traffic.bytes, sum.buffer_bytes, sum.calls, sum.time});
  }
  if (table.rows.empty()) {
    table.notes.emplace_back("The trace has no messages, and no calls of MPI, I/O or the heap.");
  } else if (!has_lines) {
    table.notes.emplace_back(
        "The trace has no callers. Record them with EXTRAE_MPI_CALLER=1, of a program built with -g.");
  }
  note_of("The trace has no caller in the program's own code for ", system_calls, "call",
          ", whose site is in the system's.", table);
  note_overflow(sites, "sites", table);
  return table;
}

Table operation_table(const TableInput& input) {
  Table table{"ops",
              "Operations, by group and block size",
              {{"operation"},
               {"group_size", Unit::kCount},
               {"block_bytes", Unit::kBytes},
               {"repetitions", Unit::kCount},
               {"min_ns", Unit::kNanoseconds},
               {"max_ns", Unit::kNanoseconds},
               {"mean_ns", Unit::kNanoseconds},
               {"factor", Unit::kCount},
               {"bandwidth_mb_per_s", Unit::kNumber}}};
  const auto& operations = input.whole_totals.operations;
  std::map<std::pair<uint32_t, int64_t>, uint64_t> times;  // by call
  const auto call_of = [&](uint32_t index) {
    const model::Region call = operations.key(index).call;
    return std::pair(index != kOther ? call.category->id : 0, call.id);
  };
  for (uint32_t index = 1; index < operations.end(); ++index)
    add_to(times[call_of(index)], operations[index].sum);
  const auto weight = [&](uint32_t index) {
    const model::OperationKind& operation = operations.key(index);
    return std::tuple(times[call_of(index)], call_of(index), ~operation.group_size, ~operation.block_size);
  };
  for (const uint32_t index : heaviest_first(operations, weight)) {
    const Durations& durations = operations[index];
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {kOtherName,    Cell(),           Cell(), durations.count, durations.min,
           durations.max, durations.mean(), Cell(), Cell()};
    table.weights.push_back(durations.sum);
    if (index == kOther) continue;
    const auto& [call, group_size, block_size] = operations.key(index);
    const uint64_t factor = bandwidth_factor(call.role().pattern, group_size);
    row[0] = call.name();
    row[1] = group_size;
    row[2] = block_size;
    row[7] = factor;
    if (block_size > 0 && durations.min > 0)
      row[8] = static_cast<double>(factor) * static_cast<double>(block_size) * 1e3 /
               static_cast<double>(durations.min);
  }
  table.notes.emplace_back(
      table.rows.empty()
          ? "The trace has no calls of MPI, OpenSHMEM or UPC that move data."
          : "Bandwidth is factor x block / least time, in 10^6 bytes a second. The factor is a "
            "convention, not the bytes moved.");
  const model::Caveats& caveats = input.whole_totals.caveats;
  note_of("The calls of some members are missing from ", caveats.partial_collectives, "collective", ".",
          table);
  note_of("Left out ", caveats.unmeasured_operations, "operation", " whose beginning or end the trace lacks.",
          table);
  note_of("Left out ", caveats.unplaced_receives, "receive", ": too many messages were under way.", table);
  note_overflow(operations, "sizes", table);
  return table;
}

}  // namespace extrae::report
