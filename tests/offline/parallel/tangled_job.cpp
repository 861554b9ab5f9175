// Writes raw files that are hard to divide: random records of every kind on a clock so coarse that most share
// their time with others, virtual threads that move between threads, and regions that do not balance.
// usage: tangled_job DIRECTORY SEED TASKS RECORDS_OF_A_THREAD
#include <random>
#include <string>

#include "shared/format/catalogue.h"
#include "support/synthetic_file.h"

namespace {

using extrae::format::Tag;
using test::packed;

class Tangler {
 public:
  Tangler(uint32_t seed, uint32_t tasks) : random_(seed), tasks_(tasks) {}

  void write_task(const std::string& directory, uint32_t task, uint32_t records) {
    const uint64_t start = 1000 + uint64_t{below(3)} * 40;
    test::SyntheticFile file(100 + task, start);
    file.header().status.task = task;
    file.header().status.task_count = tasks_;
    for (uint32_t region = 1; region <= 4; ++region)
      file.define_region(region, "r" + std::to_string(region + task));
    for (uint32_t stream = 1; stream <= 1 + task % 3; ++stream) {
      uint64_t time = start + uint64_t{below(2)} * records;
      for (uint32_t left = records - below(records / 2); left > 0; --left) {
        time += uint64_t{below(2)} * 10;
        add_record(file, stream, time, task);
      }
      if (below(2) == 0) file.record(stream, time, Tag::kThreadEnd, 0);
    }
    file.save(std::filesystem::absolute(directory));
  }

 private:
  uint32_t below(uint32_t limit) { return static_cast<uint32_t>(random_() % limit); }

  void add_record(test::SyntheticFile& file, uint32_t stream, uint64_t time, uint32_t task) {
    const uint32_t small = below(4);
    const auto fraction = packed(1.0 / (1 + small) * (below(50) == 0 ? 1e30 : 1));
    switch (below(20)) {
      case 0:
      case 1: file.record(stream, time, Tag::kEnter, 1 + small); break;
      case 2:
      case 3: file.record(stream, time, Tag::kLeave, 1 + small); break;
      case 4: file.resume(stream, time, 1 + small); break;
      case 5: file.record(stream, time, Tag::kSuspend, 0); break;
      case 6: file.record(stream, time, Tag::kPushState, 3 + small); break;
      case 7: file.record(stream, time, Tag::kPopState, 0); break;
      case 8: file.message(stream, time, Tag::kSend, below(tasks_), small); break;
      case 9: file.message(stream, time, Tag::kReceive, below(tasks_), small, 64); break;
      case 10: file.record(stream, time, Tag::kRealEvent, 3000, fraction); break;
      case 11: file.event(stream, time, 3000, (uint64_t{1} << 60) + small); break;
      case 12:
        file.record(stream, time, Tag::kText, 0,
                    packed(extrae::format::kMarkType) + std::to_string(small + task));
        break;
      case 13:
        file.on_track(stream, time, 1,
                      test::inner_record(below(2) == 0 ? Tag::kEnter : Tag::kLeave, 1 + small));
        break;
      case 14: file.event(stream, time, 1000 + task, small); break;
      case 15: file.event(stream, time, 4000, small); break;
      default: file.event(stream, time, 2000 + small % 2, below(100'000));
    }
  }

  std::mt19937 random_;
  uint32_t tasks_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const auto number = [argv](int index) { return static_cast<uint32_t>(std::stoul(argv[index])); };
  Tangler tangler(number(2), number(3));
  for (uint32_t task = 0; task < number(3); ++task) tangler.write_task(argv[1], task, number(4));
}
