// Labels and other definitions, remembered so that each new recording gets them: the first one if they were
// made before it, a forked child's, and the one after a fini. It also tells repeats apart, which keeps a
// program that redefines a growing list from writing it all again. The caller serialises all calls, but a
// fork may copy the log at any moment, so each change takes effect with its last store.
//
// Memory is taken in proportion to what is stored, because under mlockall every mapped page is resident.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "host/runtime/hash_table.h"
#include "shared/format/chunk_builder.h"

namespace extrae::runtime {

class DefinitionLog {
 public:
  enum class Outcome : uint8_t { kRemembered, kNotRemembered, kNoMemory };
  // Adding a definition again changes nothing.
  Outcome add(format::Tag tag, uint32_t operand, std::span<const std::byte> payload);
  bool has(format::Tag tag, uint32_t operand, std::span<const std::byte> payload) const;
  // For a `track` or a `row_name`, whose last name stands.
  Outcome rename(format::Tag tag, std::span<const std::byte> payload);
  // For when the subject gets a name that is not remembered.
  void forget_last_name(format::Tag tag, std::span<const std::byte> payload);
  bool is_last_name(format::Tag tag, std::span<const std::byte> payload) const;

  // Calls visit(tag, operand, payload) in the order of definition, without the names that were replaced.
  template <typename Visitor>
  void replay(Visitor visit) const {
    for (const Block* block = first_; block != nullptr; block = block->next) {
      format::for_each_record({reinterpret_cast<const std::byte*>(block + 1), block->size},
                              [&](format::Tag tag, uint32_t operand, std::span<const std::byte> payload) {
                                if (!is_replaced(tag, payload)) visit(tag, operand, payload);
                              });
    }
  }

 private:
  // Its records follow it.
  struct Block {
    Block* next;
    size_t capacity;
    size_t size;
  };

  Block* block_with_room_for(size_t size);
  bool is_replaced(format::Tag tag, std::span<const std::byte> payload) const;

  Block* first_ = nullptr;
  Block* last_ = nullptr;
  HashTable<bool> is_stored_;       // by the hash of a definition
  HashTable<uint64_t> last_names_;  // the hash of a definition, by that of the track or row that it names
};

}  // namespace extrae::runtime
