// The waits for each lock, by the line that waited.
#include <fmt/format.h>

#include <map>

#include "offline/analyse/tables/tables.h"

namespace extrae::report {
namespace {

// The thread, and the release of that thread's, that account for most of a row's time.
struct MainHolder {
  bool is_known = false;
  uint32_t thread = 0;
  uint64_t time = 0;
  model::Site site{};
};

std::vector<MainHolder> main_holders(const Totals& totals) {
  const auto& holders = totals.lock_holders;
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> by_thread;
  for (uint32_t index = 1; index < holders.end(); ++index)
    add_to(by_thread[{holders.key(index).lock_site, holders.key(index).thread}], holders[index]);
  std::vector<MainHolder> mains(totals.locks.end());
  for (const auto& [key, time] : by_thread) {
    if (time >= mains[key.first].time) mains[key.first] = {true, key.second, time};
  }
  std::vector<uint64_t> site_times(mains.size());
  for (uint32_t index = 1; index < holders.end(); ++index) {
    const auto& [lock_site, thread, site] = holders.key(index);
    if (thread != mains[lock_site].thread || holders[index] <= site_times[lock_site]) continue;
    site_times[lock_site] = holders[index];
    mains[lock_site].site = site;
  }
  return mains;
}

Cell cell_of_label(const model::Label& label) {
  return label.definition != nullptr ? Cell(label.text()) : Cell();
}

uint64_t time_waited(const model::LockTotals& sums) {
  uint64_t time = sums.waits.sum;
  add_to(time, sums.unmeasured_waits.sum);
  return time;
}

const char* why_no_locks(const TableInput& input) {
  if (input.header.is_profile)
    return "A profile does not keep locks apart. The table regions has the time in their calls.";
  return input.totals.has_unnamed_locks
             ? "The trace's calls do not say which lock they take. The table regions has their time."
             : "No thread was seen to wait for a pthread lock; only `extrae run --with pthread` looks for "
               "that. "
               "Any waits for OpenMP's locks are in the table regions.";
}

}  // namespace

Table lock_table(const TableInput& input) {
  Table table{"locks",
              "Waits for locks",
              {{"lock"},
               {"count", Unit::kCount},
               {"wait_ns", Unit::kNanoseconds},
               {"mean_ns", Unit::kNanoseconds},
               {"max_ns", Unit::kNanoseconds},
               {"timeouts", Unit::kCount},
               {"site"},
               {"function"},
               {"holder"},
               {"holder_site"},
               {"holder_function"},
               {"operation"},
               {"task"}}};
  const Totals& totals = input.totals;
  const model::Topology& topology = input.header.topology;
  const std::vector<MainHolder> holders = main_holders(totals);
  const std::vector<std::string> tasks = task_numbers(topology);
  const std::vector<std::string> threads = thread_numbers(topology);
  uint64_t unmeasured = 0;
  for (const uint32_t index :
       heaviest_first(totals.locks, [&](uint32_t each) { return time_waited(totals.locks[each]); })) {
    const model::LockSite& lock = totals.locks.key(index);
    const model::LockTotals& sums = totals.locks[index];
    const uint64_t count = sums.waits.count + sums.unmeasured_waits.count;
    if (count == 0) continue;
    unmeasured += sums.unmeasured_waits.count;
    const auto if_measured = [&](uint64_t time) { return sums.waits.count > 0 ? Cell(time) : Cell(); };
    std::vector<Cell>& row = table.rows.emplace_back(
        std::vector<Cell>{kOtherName, count, time_waited(sums), if_measured(sums.waits.mean()),
                          if_measured(sums.waits.max), sums.timeouts});
    if (index == kOther) {
      row.resize(table.columns.size());
      continue;
    }
    row.front() = lock.name.definition != nullptr ? lock.name.text()
                                                  : fmt::format("{:#x}", static_cast<uint64_t>(lock.address));
    // A holder that found no room may be the main one of any row.
    const bool knows_holder = holders[index].is_known &&
                              holders[index].time >= std::max(sums.unexplained, totals.lock_holders[kOther]);
    const MainHolder holder = knows_holder ? holders[index] : MainHolder();
    const std::string& name = topology.threads[holder.thread].name;
    row.insert(row.end(),
               {cell_of_label(lock.site.line), cell_of_label(lock.site.function),
                knows_holder ? Cell(threads[holder.thread] + (name.empty() ? "" : " ") + name) : Cell(),
                cell_of_label(holder.site.line), cell_of_label(holder.site.function), lock.site.call.name(),
                tasks[lock.task]});
  }
  if (table.rows.empty()) table.notes.emplace_back(why_no_locks(input));
  note_of("The mean and the maximum leave out ", unmeasured, "wait", " without a beginning or an end.",
          table);
  note_overflow(totals.locks, "locks and sites", table);
  return table;
}

}  // namespace extrae::report
