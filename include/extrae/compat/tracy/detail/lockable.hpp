// Tracy's lockables. A call that finds its lock held is a region, so a free lock records nothing.
#ifndef EXTRAE_SDK_TRACY_LOCKABLE_HPP
#define EXTRAE_SDK_TRACY_LOCKABLE_HPP

#include <atomic>

#include "zone.hpp"

namespace tracy {

template <typename Mutex>
class Lockable {
 public:
  // As in Tracy, the lock's name is the source's `function`.
  explicit Lockable(const SourceLocationData* source) : source_(source) {}

  void lock() {
    if (extrae_tracy_is_on_() == 0) return mutex_.lock();
    if (try_if_possible(mutex_, 0)) return;
    const Wait wait(*this);
    mutex_.lock();
  }
  bool try_lock() { return mutex_.try_lock(); }
  void unlock() {
    mark_.store(nullptr, std::memory_order_relaxed);
    mutex_.unlock();
  }

  void lock_shared() {
    if (extrae_tracy_is_on_() == 0) return mutex_.lock_shared();
    if (mutex_.try_lock_shared()) return;
    const Wait wait(*this);
    mutex_.lock_shared();
  }
  bool try_lock_shared() { return mutex_.try_lock_shared(); }
  void unlock_shared() {
    mark_.store(nullptr, std::memory_order_relaxed);
    mutex_.unlock_shared();
  }

  void Mark(const SourceLocationData* source) { mark_.store(source, std::memory_order_relaxed); }
  void CustomName(const char* name, size_t size) { region_.store(define(name, size)); }

 private:
  class Wait {
   public:
    explicit Wait(Lockable& lockable) : zone_(extrae_tracy_begin_(lockable.region())) {
      const SourceLocationData* holder = lockable.mark_.load(std::memory_order_relaxed);
      if (holder != nullptr && zone_.active != 0) {
        extrae_attribute_t function = {
            Extrae_define_key("held_in"), EXTRAE_TEXT, {0}, strlen(holder->function)};
        function.value.text = holder->function;
        extrae_tracy_add_(zone_, &function);
      }
      const unsigned synchronization = 5;  // Paraver's state
      if (zone_.active != 0) Extrae_get_interface()->push_state(synchronization);
    }
    ~Wait() {
      if (zone_.active != 0) Extrae_get_interface()->pop_state();
      extrae_tracy_end_(zone_);
    }
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;

   private:
    const extrae_tracy_zone_t_ zone_;
  };

  // A lock may have only `lock` and `unlock`.
  template <typename Own>
  static auto try_if_possible(Own& mutex, int /*preferred*/)
      -> decltype(static_cast<bool>(mutex.try_lock())) {
    return mutex.try_lock();
  }
  static bool try_if_possible(Mutex& /*mutex*/, long /*otherwise*/) { return false; }

  // It allocates nothing, since this may be the lock of the program's allocator.
  extrae_region_t define(const char* name, size_t size) const {
    char text[256];
    snprintf(text, sizeof text, "Wait for %.*s", static_cast<int>(size < sizeof text ? size : sizeof text),
             name);
    return Extrae_define_region(text, source_->file, source_->line);
  }
  extrae_region_t region() {
    if (region_.load() == 0) region_.store(define(source_->function, strlen(source_->function)));
    return region_.load();
  }

  Mutex mutex_;
  const SourceLocationData* source_;
  std::atomic<const SourceLocationData*> mark_{nullptr};  // of a constant, so it orders nothing
  std::atomic<extrae_region_t> region_{0};
};

template <typename Mutex>
class SharedLockable : public Lockable<Mutex> {
 public:
  using Lockable<Mutex>::Lockable;
};

}  // namespace tracy

#endif
