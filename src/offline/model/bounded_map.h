// A map that is asked about every event, and that stops growing. Entries have stable indexes, in order of
// first use. Index kOther is always there, and stands for all the keys that came after the limit.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace extrae::model {

inline constexpr uint32_t kOther = 0;

// A key is plain numbers without padding, in a multiple of 8 bytes.
template <typename Key, typename Value>
class BoundedMap {
 public:
  explicit BoundedMap(size_t limit) : limit_(limit) {}

  // kOther if it is not there.
  [[gnu::always_inline]] uint32_t find(const Key& key) const {
    for (size_t slot = hash_of(key) >> shift_;; slot = (slot + 1) & last_slot_) {
      const uint32_t index = slots_[slot];
      if (index == kOther || entries_[index].key == key) [[likely]]
        return index;
    }
  }

  // A new key moves the values, so keep indexes rather than references.
  [[gnu::always_inline]] uint32_t index_of(const Key& key) {
    const uint32_t index = find(key);
    if (index == kOther) [[unlikely]]
      return insert(key);
    return index;
  }

  // For what comes without its key.
  uint32_t other() {
    has_overflowed_ = true;
    return kOther;
  }

  Value& of(const Key& key) { return (*this)[index_of(key)]; }
  Value& operator[](uint32_t index) { return entries_[index].value; }
  const Value& operator[](uint32_t index) const { return entries_[index].value; }
  const Key& key(uint32_t index) const { return entries_[index].key; }

  // One past the last index.
  uint32_t end() const { return static_cast<uint32_t>(entries_.size()); }
  size_t limit() const { return limit_; }
  bool has_overflowed() const { return has_overflowed_; }

 private:
  struct Entry {
    Key key{};
    Value value{};
  };

  static uint64_t hash_of(const Key& key) {
    uint64_t hash = 0;
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, sizeof(Key) / 8>>(key))
      hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
    return hash;
  }

  [[gnu::noinline]] uint32_t insert(Key key) {
    if (entries_.size() > limit_) {
      has_overflowed_ = true;
      return kOther;
    }
    if (entries_.size() * 3 > slots_.size()) {
      slots_.assign(slots_.size() * 2, kOther);
      --shift_;
      last_slot_ = slots_.size() - 1;
      for (uint32_t index = 1; index < end(); ++index) place(index);
    }
    entries_.push_back({key});
    place(end() - 1);
    return end() - 1;
  }

  void place(uint32_t index) {
    size_t slot = hash_of(key(index)) >> shift_;
    while (slots_[slot] != kOther) slot = (slot + 1) & last_slot_;
    slots_[slot] = index;
  }

  static constexpr unsigned kFirstBits = 10;

  size_t limit_;
  bool has_overflowed_ = false;
  unsigned shift_ = 64 - kFirstBits;
  size_t last_slot_ = (size_t{1} << kFirstBits) - 1;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(last_slot_ + 1);
  std::vector<Entry> entries_ = std::vector<Entry>(1);
};

}  // namespace extrae::model
