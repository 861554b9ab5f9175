// What our Paraver files say beyond Paraver's own syntax, so that they read back to the same tables. A note
// is a comment at the end of the .pcf, such as "#extrae 1000 nested literal". docs/paraver.md lists the
// words.
#pragma once

#include <string_view>

#include "offline/classic/types.h"

namespace extrae::classic {

inline constexpr std::string_view kNoteMark = "#extrae";

// A line without its ending. Empty if there is nothing to say.
std::string note_on(uint32_t number, const EventType& type);
// It passes over words that it does not know.
void read_note(std::string_view line, std::map<uint32_t, EventType>& types);

// Adds what follows from Extrae's numbers and labels, and from the notes if there are any.
void complete_pcf_types(bool has_notes, std::map<uint32_t, EventType>& types);

// Paraver's name for each task and each thread, such as "TASK 1.2" and "THREAD 1.2.1".
std::vector<std::string> default_task_names(const model::Topology& topology);
std::vector<std::string> default_thread_names(const model::Topology& topology);
// In a .row of ours a thread with no name has that one, and a task has its program after it.
void drop_default_names(model::Topology& topology);

}  // namespace extrae::classic
