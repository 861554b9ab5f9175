#include "host/modules/shmem/active_sets.h"

#include <array>
#include <atomic>

#include "host/modules/support/batch.h"

namespace extrae::shmem {
namespace {

constexpr unsigned kSlotBits = 12;
constexpr int kCountBits = 29;

// A set's slot gives its number. Its key is the same on every member, and so is its global id.
constinit std::array<std::atomic<uint64_t>, size_t{1} << kSlotBits> keys{};

void define(uint32_t number, uint64_t global_id, const ActiveSet& set) {
  const auto size = static_cast<uint32_t>(set.size);
  const std::array<uint32_t, 4> run{format::kTaskRun, static_cast<uint32_t>(set.start), size,
                                    1U << set.log_stride};
  modules::Batch<>()
      .add(format::Tag::kCommunicator, 0, format::bytes_of(format::Communicator{global_id, number, size}),
           std::as_bytes(std::span(run)))
      .define();
}

bool is_within(const ActiveSet& set, int pe_count) {
  return set.start >= 0 && set.size > 0 && set.log_stride >= 0 && set.log_stride < kCountBits &&
         set.start + (int64_t{set.size - 1} << set.log_stride) < pe_count;
}

}  // namespace

void define_world(int pe_count) { define(kWorld, format::kWorldId, {0, 0, pe_count}); }

uint32_t communicator_of(const ActiveSet& set, int pe_count) {
  if (!is_within(set, pe_count)) return 0;
  if (set.size == pe_count) return kWorld;
  const uint64_t key = (static_cast<uint64_t>(set.size) << kCountBits | set.start) << 5 | set.log_stride;
  const uint64_t first = key * 0x9E3779B97F4A7C15U >> (64 - kSlotBits);
  for (size_t step = 0; step < keys.size(); ++step) {
    const size_t slot = (first + step) % keys.size();
    const auto number = static_cast<uint32_t>(kWorld + 1 + slot);
    uint64_t known = 0;
    // Relaxed: the merge reads all definitions before any use of one.
    if (keys[slot].compare_exchange_strong(known, key, std::memory_order_relaxed)) define(number, key, set);
    if (known == 0 || known == key) return number;
  }
  modules::runtime().warn(
      "a PE is in over 4096 active sets; collectives on the others are recorded without sizes");
  return 0;
}

}  // namespace extrae::shmem
