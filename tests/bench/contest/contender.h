// One tracer's side of the contest. Each is a program of its own, since tracers share symbols and keep state:
//   CONTENDER CALL sustained|each|idle THREADS COUNT
// It records into the working directory, and prints its figures as one line of JSON.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "shared/platform/cpu_counter.h"

namespace contest {

struct Lifecycle {
  std::function<void()> start = [] {};
  std::function<void()> stop = [] {};
  std::function<void(int thread)> begin_thread = [](int) {};
  std::function<void()> end_thread = [] {};
};

// The loops are made where the call is known, so that a tracer's inline code stays inline.
struct Call {
  template <typename Body>
  Call(Lifecycle life, Body body, int events = 1)
      : lifecycle(std::move(life)),
        events_each(events),
        once(body),
        repeat([body](benchmark::State& state) {
          uint64_t count = 0;
          for ([[maybe_unused]] auto step : state) body(++count);
        }),
        time_each([body](std::span<uint32_t> ticks) {
          uint64_t count = 0;
          uint64_t before = extrae::platform::read_cpu_counter();
          for (uint32_t& duration : ticks) {
            body(++count);
            const uint64_t after = extrae::platform::read_cpu_counter();
            duration = static_cast<uint32_t>(after - before);
            before = after;
          }
        }) {}

  Lifecycle lifecycle;
  int events_each;  // what one call is divided by: 2 for both ends of a scope
  std::function<void(uint64_t)> once;
  std::function<void(benchmark::State&)> repeat;
  std::function<void(std::span<uint32_t>)> time_each;
};

using Calls = std::map<std::string, Call>;

// Each contender defines it.
Calls calls();

inline constexpr unsigned kTypes = 4;

// 32 bytes that the compiler knows nothing about.
inline const std::string query = "select * from orders where id=42";

// Four types in turn, with values that count up or that fill 64 bits at random. No value is 0.
template <typename Event>
Calls events(const Lifecycle& lifecycle, Event event) {
  return {{"regular", {lifecycle, [event](uint64_t count) { event(count % kTypes, count); }}},
          {"random", {lifecycle, [event](uint64_t count) {
                        const uint64_t mixed = count * 0x9E3779B97F4A7C15U;
                        event(count % kTypes, mixed ^ (mixed >> 29));
                      }}}};
}

}  // namespace contest
