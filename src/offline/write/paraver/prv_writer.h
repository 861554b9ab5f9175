// The .prv file: a header line, then a line for each record.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/output_file.h"
#include "offline/write/paraver/thread_numbers.h"

namespace extrae::writers::paraver {

// The header line and the communicators.
void write_head(const model::Header& header, io::OutputFile& file);

class PrvWriter final : public classic::Sink {
 public:
  PrvWriter(const model::Header& header, io::OutputFile& file);

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override;
  void state(const model::State& state) override;
  void arrow(const model::Arrow& message) override;

 private:
  // ":cpu:application:task:thread", kept for each thread because nearly every line starts with it.
  struct LocationText {
    std::array<char, 48> characters{};
    uint32_t size = 0;
    uint32_t cpu = 0;
  };

  void spell(model::Location location);
  char* put_location(char* out, model::Location location);

  io::OutputFile& file_;
  std::vector<ThreadNumber> numbers_;
  std::vector<LocationText> locations_;
};

}  // namespace extrae::writers::paraver
