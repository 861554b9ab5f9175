#include "offline/read/paraver/communicators.h"

#include <algorithm>
#include <utility>

#include "offline/read/paraver/size_limits.h"

namespace extrae::readers::paraver {

std::optional<Flaw> Communicators::add(const Record& record) {
  if (numbering_.tasks_in(record.fields.front()) == 0) return Flaw::kUnknownThread;
  enforce(kCommunicatorLimit, topology_.communicators.size() + topology_.intercommunicators.size() + 1,
          lines_);
  const bool is_valid = record.kind == LineKind::kCommunicator ? add_communicator(record.fields)
                                                               : add_intercommunicator(record.fields);
  return is_valid ? std::nullopt : std::optional(Flaw::kMalformed);
}

// application:id:count, then the tasks
bool Communicators::add_communicator(std::span<const uint64_t> fields) {
  if (fields.size() < 3 || fields[2] != fields.size() - 3) return false;
  enforce(kMemberLimit, members_ += fields[2], lines_);
  model::Communicator group{
      .application = static_cast<uint32_t>(fields[0] - 1), .id = fields[1], .tasks = {}};
  for (const uint64_t task : fields.subspan(3)) {
    if (task > UINT32_MAX) return false;
    group.tasks.push_back(static_cast<uint32_t>(task - 1));
  }
  const auto is_absent = [count = numbering_.tasks_in(fields[0])](uint32_t task) { return task >= count; };
  if (std::ranges::any_of(group.tasks, is_absent)) {
    group.tasks_as_listed = group.tasks;
    std::erase_if(group.tasks, is_absent);
  }
  topology_.communicators.push_back(std::move(group));
  return true;
}

// application:id, then communicator:leader for each side
bool Communicators::add_intercommunicator(std::span<const uint64_t> fields) {
  if (fields.size() != 6) return false;
  const auto number = [fields](size_t field) { return static_cast<int64_t>(fields[field]); };
  topology_.intercommunicators.push_back({.application = static_cast<uint32_t>(fields[0] - 1),
                                          .id = fields[1],
                                          .communicators = {number(2), number(4)},
                                          .leaders = {number(3), number(5)}});
  return true;
}

}  // namespace extrae::readers::paraver
