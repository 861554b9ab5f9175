// The recording's part when it is bounded: stating again what would be dropped, and threads without a slot in
// the live file.
#include "host/runtime/recording.h"
#include "shared/format/payloads.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {

using format::ChunkHeader;
using format::Tag;
using platform::Holding;

bool Recording::has_room_for_handle(size_t payload_size) {
  if (!bound_.exists()) return true;
  const Holding holding(lock_);
  return shares_.has_room(Share::kHandles, payload_size);
}

bool Recording::would_keep(Tag tag, std::span<const std::byte> payload) {
  if (!bound_.exists()) return true;
  const Holding holding(lock_);
  return shares_.has_room(tag, payload);
}

void Recording::name_thread(Stream& stream, std::span<const std::byte> payload) {
  if (bound_.exists()) {
    const Holding holding(lock_);
    const std::string_view text(reinterpret_cast<const char*>(payload.data()), payload.size());
    if (text == stream.name) return;
    stream.name.assign({platform::cut_to(text, decltype(stream.name)::kCapacity - 1)});
    stream.named_in_block = data_.ring().newest();
  }
  define(clock_.now(), Tag::kThreadName, 0, payload);
}

// Unless it was last stated in `block` or later. Returns how many bytes that took.
uint64_t Recording::restate_name(Stream& stream, uint64_t block) {
  const std::string_view payload = stream.name;
  if (payload.empty() || stream.named_in_block >= block) return 0;
  stream.named_in_block = data_.ring().newest();
  add_definition(clock_.now(), Tag::kThreadName, 0, std::as_bytes(std::span(payload)));
  return format::kWordSize + format::padded(payload.size());
}

void Recording::restate(uint64_t room_for_names) {
  if (!has_new_block()) return;
  const BlockRing& ring = data_.ring();
  restated_block_.store(ring.newest(), std::memory_order_relaxed);
  add_anchor();
  if (is_paused_) add_definition(clock_.now(), Tag::kPause, 0, {});
  // A block early, since another may be begun before the next call.
  for (Stream* stream = streams_; stream != nullptr && room_for_names > 0; stream = stream->next)
    room_for_names -= std::min(room_for_names, restate_name(*stream, ring.first_kept() + 2));
}

bool Recording::follow_blocks() {
  if (!has_new_block()) return false;
  const Holding holding(lock_);
  // Less than a block, or the names of very many threads would begin blocks for ever.
  if (!is_over_) restate(bound_.block_size / 2);
  return true;
}

// The slot is written at the end of each call, so a kill loses nothing.
ChunkHeader* Recording::take_private_slot() const {
  if (bound_.live_size == kNoLimit) return nullptr;
  platform::warn({"the bound has room for the buffers of about ",
                  platform::decimal(bound_.live_size / format::kSmallSlotSize * 3 / 4),
                  " threads; the others write each record at once, which is slower"});
  auto* slot = static_cast<ChunkHeader*>(platform::allocate_pages(format::kSmallSlotSize));
  if (slot != nullptr) slot->slot_kib = format::kSmallSlotSize / 1024;
  return slot;
}

// The stream's lock is held, and its slot is empty.
void Recording::leave_private_slot(Stream& stream) {
  ChunkHeader* slot = slots_.take_small();
  if (slot == nullptr) return;
  platform::free_pages(stream.slots.current(), format::kSmallSlotSize);
  stream.slots.start_with(slot);
  stream.has_private_slot = false;
}

}  // namespace extrae::runtime
