// Keeps the events' arguments in a temporary file, as text, since a key's type is known only at the end.
#pragma once

#include <string>
#include <vector>

#include "offline/io/scratch_file.h"
#include "offline/read/chrome/definitions.h"

namespace extrae::readers::chrome {

class ArgumentFile {
 public:
  // Returns their place, or 0 if there are none.
  uint64_t add(std::span<const Argument> arguments, Definitions& definitions);
  // Call after the last add(). An argument replaces an earlier attribute of its key.
  void read(uint64_t place, const Definitions& definitions, std::vector<model::Attribute>& attributes);

 private:
  static constexpr size_t kBlockSize = 4096;

  struct Block {
    uint64_t number = UINT64_MAX;
    std::string bytes;
  };

  void copy(uint64_t& place, std::span<std::byte> bytes);

  io::ScratchFile file_;
  uint64_t file_size_ = 0;
  std::string tail_ = " ";  // what follows the file; it keeps place 0 unused
  // The order of time is near that of the file, at one place for each thread.
  std::vector<Block> cache_{1024};
};

}  // namespace extrae::readers::chrome
