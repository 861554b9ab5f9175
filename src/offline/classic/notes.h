// What our Paraver files say that Paraver has no syntax for, so that they read back to the same tables. The
// notes are the labels of a type without events, whose values are the other types: "1000 nested literal".
// Every reader of a .pcf accepts that, and not all take comments. docs/paraver.md lists the words.
#pragma once

#include "offline/classic/types.h"

namespace extrae::classic {

inline constexpr uint32_t kNoteType = 40000903;

// It has no values if there is nothing to say. `complete_from` is as in model::Header.
EventType notes_on(const std::map<uint32_t, EventType>& types, uint64_t complete_from);
uint64_t noted_complete_from(const std::map<uint32_t, EventType>& types);
bool is_noted_as_key(const std::map<uint32_t, EventType>& types, uint32_t type);

// Replaces the notes of a .pcf by what they say, and adds what follows from Extrae's numbers and labels.
// Returns whether it had notes, as ours have.
bool complete_pcf_types(std::map<uint32_t, EventType>& types);

// Paraver's name for each task and each thread, such as "TASK 1.2" and "THREAD 1.2.1".
std::vector<std::string> default_task_names(const model::Topology& topology);
std::vector<std::string> default_thread_names(const model::Topology& topology);
// For a row on which fibers take turns, such as "Virtual threads 2 (57 in turn)".
std::string packed_row_name(uint32_t number, uint32_t count);
// Gives the threads that have such names their counts, which our outputs have nowhere else.
void read_packed_row_names(model::Topology& topology);

// In a .row of ours a thread with no name has that one, and a task has its program after it.
void drop_default_names(model::Topology& topology);

}  // namespace extrae::classic
