// The program's OpenSHMEM library, which the module does not link.
#pragma once

#include <atomic>

namespace extrae::shmem {

// Takes the profiling name, such as "pshmem_init". Null, with a warning, if the library has neither that nor
// the plain one. `call_site` may be null once a function has been found.
void* find_function(const char* name, const void* call_site);

template <typename Signature>
class Function;

template <typename Result, typename... Parameters>
class Function<Result(Parameters...)> {
 public:
  using Pointer = Result (*)(Parameters...);

  constexpr explicit Function(const char* name) : name_(name) {}

  // Relaxed: threads that race find the same address.
  bool find(const void* call_site = nullptr) {
    if (address_.load(std::memory_order_relaxed) != nullptr) [[likely]] {
      return true;
    }
    void* const found = find_function(name_, call_site);
    address_.store(found, std::memory_order_relaxed);
    return found != nullptr;
  }

  // After find() has succeeded.
  Result operator()(Parameters... arguments) const {
    return reinterpret_cast<Pointer>(address_.load(std::memory_order_relaxed))(arguments...);
  }

 private:
  const char* name_;
  std::atomic<void*> address_{nullptr};
};

}  // namespace extrae::shmem
