// What modules ask of each other. Each is null unless its module is preloaded.
#pragma once

extern "C" {
// The sampling module's: starts the timer of the calling thread, which is new.
[[gnu::weak, gnu::visibility("default")]] void extrae_sample_new_thread();
// The pthread module's. That calls the function above itself, since it must see the program's own routines.
[[gnu::weak, gnu::visibility("default")]] extern const char extrae_announces_threads;
// The openmp module's: begins the record of the wait that the thread is in, if any. Call it before recording
// within such a wait, which could then no longer be dated earlier. Signal-safe.
[[gnu::weak, gnu::visibility("default")]] void extrae_show_pending_wait();
}
