// ovni's marks. Its functions are declared here, so that this file is linted where ovni is not installed.
#include <unistd.h>

#include <array>
#include <cstdint>
#include <string>

#include "contender.h"

extern "C" {
void ovni_proc_init(int application, const char* loom, int process);
void ovni_proc_fini();
void ovni_thread_init(pid_t thread);
void ovni_thread_free();
void ovni_add_cpu(int index, int physical);
void ovni_flush();
uint64_t ovni_clock_now();
void ovni_ev_set_mcv(void* event, const char* code);
void ovni_ev_set_clock(void* event, uint64_t clock);
void ovni_payload_add(void* event, const void* bytes, int size);
void ovni_ev_emit(void* event);
void ovni_mark_type(int32_t type, long flags, const char* title);
void ovni_mark_set(int32_t type, int64_t value);
}

namespace {

// Its emulator rejects a thread whose start and end are not announced.
void announce(const char* code, std::span<const int32_t> payload) {
  std::array<uint64_t, 8> event{};
  ovni_ev_set_mcv(&event, code);
  if (!payload.empty()) ovni_payload_add(&event, payload.data(), static_cast<int>(payload.size_bytes()));
  ovni_ev_set_clock(&event, ovni_clock_now());
  ovni_ev_emit(&event);
}

void begin_thread(int thread) {
  constexpr std::array kAnyCpuAndNoCreator{-1, -1, 0, 0};
  ovni_thread_init(gettid());
  if (thread == 0) {
    ovni_add_cpu(0, 0);
    for (int type = 0; type < int{contest::kTypes}; ++type)
      ovni_mark_type(type, 0, std::to_string(type).c_str());
  }
  announce("OHx", kAnyCpuAndNoCreator);
}

void end_thread() {
  announce("OHe", {});
  ovni_flush();
  ovni_thread_free();
}

}  // namespace

contest::Calls contest::calls() {
  return events({[] { ovni_proc_init(1, "contest", getpid()); }, ovni_proc_fini, begin_thread, end_thread},
                [](unsigned type, uint64_t value) {
                  ovni_mark_set(static_cast<int32_t>(type), static_cast<int64_t>(value));
                });
}
