// Does what its arguments say, one after another. Each is a step's name and its values, with "|" between
// them.
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "extrae/extrae.hpp"

namespace {

using Values = std::vector<std::string>;

volatile sig_atomic_t children_signals = 0;
int session = 0;

void sleep_ms(const std::string& time) {
  std::this_thread::sleep_for(std::chrono::milliseconds(std::stol(time)));
}
extrae_region_t region(const std::string& name) { return Extrae_define_region(name.c_str(), "", 0); }

void enter(const Values& values) {
  Extrae_enter(region(values[1]));
  EXTRAE_ATTRIBUTE("id", std::stol(values[2]));
}

void call(const Values& values) {
  enter(values);
  sleep_ms(values[3]);
  Extrae_leave(region(values[1]));
}

void span(const Values& values) {
  const extrae_span_t begun = Extrae_begin_span(region(values[1]), 0, nullptr, 0);
  const extrae_attribute_t id = {Extrae_define_key("id"), EXTRAE_INTEGER, {std::stol(values[2])}, 0};
  Extrae_span_attributes(begun, &id, 1);
  if (values.size() < 4) return;
  sleep_ms(values[3]);
  std::thread(Extrae_end_span, begun).join();
}

// A call of an exact length, which begins so many ms after the first such step.
void placed(const Values& values) {
  static const int64_t first_ns = std::chrono::steady_clock::now().time_since_epoch().count();
  const int64_t begin_ns = first_ns + std::stol(values[2]) * 1'000'000;
  const extrae_place_t place{EXTRAE_FIBER_TRACK(1), begin_ns, EXTRAE_CLOCK_MONOTONIC};
  Extrae_span_at(&place, region(values[1]), begin_ns + std::stol(values[3]) * 1000 + 500);
}

// So many KiB of records.
void fill(const Values& values) {
  for (long count = 0; count < std::stol(values[1]) * 128; ++count) Extrae_event(1000, count);
}

bool has_snapshot(const std::string& part) {
  const std::filesystem::directory_iterator entries(".");
  return std::any_of(begin(entries), end(entries), [&](const auto& entry) {
    const std::string name = entry.path().filename();
    return name.starts_with("snapshot") && name.find(part) != std::string::npos;
  });
}

// Until there is a snapshot with that in its name, it fills so many KiB every 10 ms.
void await(const Values& values) {
  for (int turn = 0; !has_snapshot(values[1]); ++turn) {
    if (turn == 3000) std::abort();
    if (values.size() > 2) fill({"", values[2]});
    sleep_ms("10");
  }
}

void say_children(const Values& /*values*/) {
  std::printf("%d signals, %s\n", children_signals,
              waitpid(-1, nullptr, WNOHANG) < 0 ? "no child" : "a child");
}

void read_line(const Values& /*values*/) {
  std::puts("ready");
  static_cast<void>(std::fflush(stdout));
  static_cast<void>(std::getchar());
}

void start(const Values& values) {
  const extrae_setting_t setting{"snapshot_on", values.back().c_str()};
  session = Extrae_start(&setting, static_cast<unsigned>(values.size() - 1));
}

}  // namespace

int main(int count, char** arguments) {
  static_cast<void>(signal(SIGCHLD, [](int) { children_signals = children_signals + 1; }));
  const std::map<std::string, std::function<void(const Values&)>> steps{
      {"call", call},
      {"span", span},
      {"placed", placed},
      {"enter", enter},
      {"leave", [](const Values& values) { Extrae_leave(region(values[1])); }},
      {"other", [](const Values& values) { std::thread(call, values).join(); }},
      {"idle", [](const Values&) { std::thread(pause).detach(); }},
      {"sleep", [](const Values& values) { sleep_ms(values[1]); }},
      {"fill", fill},
      {"await", await},
      {"read", read_line},
      {"kill", [](const Values&) { static_cast<void>(raise(SIGKILL)); }},
      {"reap", [](const Values&) { prctl(PR_SET_CHILD_SUBREAPER, 1); }},
      {"children", say_children},
      {"start", start},
      {"stop", [](const Values&) { Extrae_stop(session); }}};
  for (int index = 1; index < count; ++index) {
    Values values;
    std::istringstream step(arguments[index]);
    for (std::string value; std::getline(step, value, '|');) values.push_back(value);
    if (values[0] == "exec") execv(arguments[0], arguments + index);
    // A child takes the next so many steps.
    if (values[0] == "fork" && fork() == 0) {
      count = index + 1 + std::stoi(values[1]);
    } else if (values[0] == "fork") {
      wait(nullptr);
      index += std::stoi(values[1]);
    } else {
      steps.at(values[0])(values);
    }
  }
}
