// Labels and other definitions, remembered so that each new recording gets them: the first one if they were
// made before it, a forked child's, and the one after a fini. It also tells repeats apart, which keeps a
// program that redefines a growing list from writing it all again. The caller serialises all calls, but a
// fork may copy the log at any moment, so each change takes effect with its last store.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "format/record.h"

namespace extrae::runtime {

class DefinitionLog {
 public:
  static constexpr size_t kCapacity = size_t{16} * 1024 * 1024;

  enum class Outcome : uint8_t { kRemembered, kRepeat, kNoRoom };
  Outcome add(format::Tag tag, uint32_t operand, std::span<const std::byte> payload);

  // Calls visit(tag, operand, payload) in the order of definition.
  template <typename Visitor>
  void replay(Visitor visit) const {
    for (size_t position = 0; position < size_;) {
      uint64_t head = 0;
      std::memcpy(&head, entries_ + position, sizeof head);
      const uint32_t operand = format::operand_of(head);
      const bool has_payload = format::tag_of(head) >= format::kFirstPayloadTag;
      visit(static_cast<format::Tag>(format::tag_of(head)), operand,
            std::span<const std::byte>(entries_ + position + sizeof head, has_payload ? operand : 0));
      position += format::record_size(head);
    }
  }

 private:
  bool make_room_for_a_hash();

  std::byte* entries_ = nullptr;
  size_t size_ = 0;
  uint64_t* hashes_ = nullptr;  // the number of cells, then the cells of an open-addressed set
  size_t count_ = 0;
};

}  // namespace extrae::runtime
