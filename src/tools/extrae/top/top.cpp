#include "tools/extrae/top/top.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "offline/open/inputs.h"
#include "offline/read/raw/files/held_directories.h"
#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/files/running.h"
#include "tools/extrae/messages.h"
#include "tools/extrae/top/top_view.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using std::chrono::nanoseconds;

constexpr nanoseconds kPollPeriod = 100ms;

nanoseconds parse_length(const std::string& text, const char* option) {
  const std::optional<filter::Time> time = filter::Time::parse(text);
  // A percentage is then 0, and is refused.
  const nanoseconds length(std::min<uint64_t>(time ? time->within(0) : 0, INT64_MAX));
  if (length < 10ms || length > 24h)
    throw UsageError(fmt::format("{} takes a time from 10ms to 24h, such as 5s, not '{}'", option, text));
  return length;
}

raw::Run run_to_follow(const std::vector<std::string>& inputs, io::Findings& findings) {
  const std::string& name = inputs.front();
  const std::string place = raw::place_of_running(name);
  if (std::error_code ignored; !std::filesystem::exists(place, ignored))
    throw io::Error(name + " does not exist, and is not the output of a program that is recording");
  raw::Run run;
  if (place.ends_with(format::kDataExtension)) {
    run = raw::run_with(place);
  } else if (std::filesystem::is_directory(place) || place.ends_with(format::kListExtension)) {
    run = raw::running_run_in(place, findings);
  }
  if (std::ranges::none_of(run, raw::is_still_recording)) {
    throw io::Error(
        "no program is recording in " + name +
        "; start one with extrae run or EXTRAE_ON=1, or read one that has ended with extrae report");
  }
  return run;
}

// Refreshes at the interval, and polls in between.
class Pace {
 public:
  Pace(FollowedRun& run, nanoseconds interval) : run_(run), interval_(interval), state_(run.refresh()) {}

  const FollowedRun::State& state() const { return state_; }
  std::chrono::milliseconds time_left() const {
    return std::max(
        std::chrono::ceil<std::chrono::milliseconds>(std::min(next_poll_, next_refresh_) - Clock::now()),
        0ms);
  }

  // True if the state is new.
  bool do_what_is_due() {
    const Clock::time_point now = Clock::now();
    if (now < std::min(next_poll_, next_refresh_)) return false;
    next_poll_ = now + kPollPeriod;
    if (now < next_refresh_) {
      run_.poll();
      return false;
    }
    next_refresh_ = std::max(next_refresh_ + interval_, now + interval_ / 2);
    state_ = run_.refresh();
    return true;
  }

 private:
  FollowedRun& run_;
  nanoseconds interval_;
  Clock::time_point next_poll_ = Clock::now() + kPollPeriod;
  Clock::time_point next_refresh_ = Clock::now() + interval_;
  FollowedRun::State state_;
};

// Until the user quits or the program ends.
void show_on_screen(Pace& pace, TopView& view) {
  Terminal terminal;
  for (bool needs_drawing = true; !pace.state().has_ended;) {
    if (needs_drawing) Terminal::draw(top_screen(pace.state(), view, Terminal::size()));
    const Terminal::Input input = terminal.wait(pace.time_left());
    for (const char key : input.keys) {
      if (key == 'q') return;
      const auto* order = std::ranges::find(report::kRecentOrders, key, &report::RecentOrder::key);
      if (order != report::kRecentOrders.end()) view.order = *order;
    }
    needs_drawing = pace.do_what_is_due() || input.needs_drawing || !input.keys.empty();
  }
}

// CSV has no place for notes, so those that are new go to stderr.
void tell_new_notes(const report::Table& table, std::vector<std::string>& told) {
  io::Findings findings;
  for (const std::string& note : table.notes) {
    if (std::ranges::count(told, note) == 0) findings.note(note);
  }
  tell(findings);
  told = table.notes;
}

void print_in_turn(Pace& pace, const TopView& view, const TopRequest& request) {
  const size_t width = isatty(STDOUT_FILENO) != 0 ? Terminal::size().columns : SIZE_MAX;
  std::vector<std::string> told;
  for (size_t printed = 0;;) {
    const FollowedRun::State& state = pace.state();
    if (state.stretch.from < state.stretch.to) {
      const report::Table table = top_table(state, view);
      if ((printed > 0 && !print_text("\n")) || !print_tables({&table, 1}, request.format, width)) return;
      if (request.format == "csv") tell_new_notes(table, told);
      if (++printed == request.count) return;
    }
    if (state.has_ended) return;
    while (!pace.do_what_is_due()) std::this_thread::sleep_for(pace.time_left());
  }
}

}  // namespace

std::vector<std::string> top_orders() {
  std::vector<std::string> names;
  names.reserve(report::kRecentOrders.size());
  for (const report::RecentOrder& order : report::kRecentOrders) names.emplace_back(order.name);
  return names;
}

int top(const std::vector<std::string>& inputs, const TopRequest& request, io::Findings& findings) {
  const nanoseconds interval = parse_length(request.interval, "--interval");
  const nanoseconds length =
      request.last ? parse_length(*request.last, "--last") : std::max<nanoseconds>(10s, interval);
  if (length < interval)
    throw UsageError("--last must be at least as long as --interval, which is " + request.interval);
  TopView view{*std::ranges::find(report::kRecentOrders, request.order, &report::RecentOrder::name),
               request.limit, request.format == "text"};

  FollowedRun run(run_to_follow(inputs, findings), length.count());
  tell(std::exchange(findings, {}));
  raw::release_held_directories();
  Pace pace(run, interval);
  if (view.is_for_people && request.count == 0 && Terminal::is_available()) {
    show_on_screen(pace, view);
    // The last table stays, since the screen has gone back to what it had.
    if (pace.state().has_ended) print_in_turn(pace, view, request);
  } else {
    print_in_turn(pace, view, request);
  }
  if (pace.state().has_ended) findings.note("the program has ended, or has stopped recording");
  return kDone;
}

}  // namespace extrae::cli
