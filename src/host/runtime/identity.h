// The program's callbacks for its task and thread ids. They are its code, so no lock is held across them.
#pragma once

#include <atomic>

namespace extrae::runtime {

using IdCallback = unsigned (*)();
using BarrierCallback = void (*)();

// A callback may not be ready when it is handed over, so it is first called at the next event or init.
void set_task_callback(IdCallback callback);
void set_task_count_callback(IdCallback callback);
void set_row_callback(IdCallback callback);
void set_barrier_callback(BarrierCallback callback);

// An id given outright replaces the callback.
void set_task(unsigned task);
void set_task_count(unsigned count);

void ask_task_callbacks();
void ask_task_callbacks_if_new();

// False if there is no barrier.
bool wait_at_barrier();

// Its loads acquire what the program did before handing the callback over.
[[gnu::visibility("hidden")]] extern constinit std::atomic<IdCallback> row_callback;

}  // namespace extrae::runtime
