// What is known about MPI's handles, and room for a call's temporary arrays.
#pragma once

#include <pthread.h>

#include <cstdlib>
#include <optional>
#include <utility>

#include "host/modules/mpi/call.h"

namespace extrae::mpi {

inline void report_no_memory() {
  modules::runtime().refuse("out of memory: some MPI messages or communicators are not recorded", 1);
}

// Makes a key of several values.
inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U + 1;
  hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
  return hash ^ hash >> 29;
}

// It locks only under MPI_THREAD_MULTIPLE; otherwise the program keeps its calls apart. Keys are not 0.
template <typename Value>
class HandleMap {
 public:
  std::optional<Value> find(Word key) {
    const Lock lock(mutex_);
    if (size_ == 0) return std::nullopt;
    const Slot& slot = slots_[index_of(key)];
    return slot.key != 0 ? std::optional(slot.value) : std::nullopt;
  }

  // Returns what `change` made of the value, which starts out as zeros.
  template <typename Change>
  Value update(Word key, Change change) {
    const Lock lock(mutex_);
    if (key == 0 || (2 * size_ >= capacity_ && !grow())) return {};
    Slot& slot = slots_[index_of(key)];
    if (slot.key == 0) {
      slot = {key, {}};
      ++size_;
    }
    change(slot.value);
    return slot.value;
  }

  void set(Word key, const Value& value) {
    update(key, [&](Value& stored) { stored = value; });
  }

  template <typename Condition>
  void erase_if(Word key, Condition condition) {
    const Lock lock(mutex_);
    if (size_ == 0) return;
    size_t hole = index_of(key);
    if (slots_[hole].key == 0 || !condition(slots_[hole].value)) return;
    const size_t mask = capacity_ - 1;
    for (size_t next = (hole + 1) & mask; slots_[next].key != 0; next = (next + 1) & mask) {
      if (((next - home_of(slots_[next].key)) & mask) < ((next - hole) & mask)) continue;
      slots_[hole] = slots_[next];
      hole = next;
    }
    slots_[hole].key = 0;
    --size_;
  }

  void erase(Word key) {
    erase_if(key, [](const Value& /*value*/) { return true; });
  }

  // Empties the map if it has at least `least` values, and gives each to `take`.
  template <typename Take>
  void drain(size_t least, Take take) {
    const Lock lock(mutex_);
    if (size_ < least) return;
    for (Slot& slot : std::span(slots_, capacity_)) {
      if (std::exchange(slot.key, 0) != 0) take(slot.value);
    }
    size_ = 0;
  }

 private:
  struct Slot {
    Word key;
    Value value;
  };

  class Lock {
   public:
    explicit Lock(pthread_mutex_t& mutex) : mutex_(settings.is_threaded ? &mutex : nullptr) {
      if (mutex_ != nullptr) pthread_mutex_lock(mutex_);
    }
    ~Lock() {
      if (mutex_ != nullptr) pthread_mutex_unlock(mutex_);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    pthread_mutex_t* mutex_;
  };

  size_t home_of(Word key) const { return (key * 0x9E3779B97F4A7C15U >> 32) & (capacity_ - 1); }

  size_t index_of(Word key) const {
    size_t index = home_of(key);
    while (slots_[index].key != 0 && slots_[index].key != key) index = (index + 1) & (capacity_ - 1);
    return index;
  }

  [[gnu::noinline]] bool grow() {
    const size_t capacity = std::max<size_t>(64, 2 * capacity_);
    auto* larger = static_cast<Slot*>(std::calloc(capacity, sizeof(Slot)));
    if (larger == nullptr) {
      report_no_memory();
      return false;
    }
    const std::span<Slot> old(slots_, capacity_);
    slots_ = larger;
    capacity_ = capacity;
    for (const Slot& slot : old) {
      if (slot.key != 0) slots_[index_of(slot.key)] = slot;
    }
    std::free(old.data());
    return true;
  }

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  Slot* slots_ = nullptr;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

// Uninitialised, and on the stack if it is short.
template <typename Item>
class Scratch {
 public:
  explicit Scratch(size_t count)
      : items_(count <= local_.size() ? local_.data()
                                      : static_cast<Item*>(std::malloc(count * sizeof(Item)))) {
    if (items_ == nullptr) report_no_memory();
  }
  ~Scratch() {
    if (items_ != local_.data()) std::free(items_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  // Null if there is no memory.
  Item* data() const { return items_; }
  Item& operator[](size_t index) const { return items_[index]; }

 private:
  std::array<Item, 16> local_;
  Item* items_;
};

}  // namespace extrae::mpi
