// The processes that write an output together. All of them make the same calls in the same order, and rank 0
// leads. This base class is a process on its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace extrae::io {

class Team {
 public:
  virtual ~Team() = default;
  virtual uint32_t rank() const { return 0; }
  virtual uint32_t size() const { return 1; }
  bool leads() const { return rank() == 0; }

  // What each member gave, in order of rank. Throws Error if one has failed instead.
  virtual std::vector<std::string> exchange(std::string_view bytes) { return {std::string(bytes)}; }

  // If `work` throws in one member, it throws in all, so that none is left waiting.
  virtual void together(const std::function<void()>& work) { work(); }

  void meet() { exchange({}); }

  // The items of all members, in order of rank.
  template <typename Item>
  std::vector<Item> gather(const std::vector<Item>& own) {
    static_assert(std::is_trivially_copyable_v<Item>);
    std::vector<Item> all;
    for (const std::string& bytes : exchange(bytes_of(own))) {
      const size_t count = all.size();
      all.resize(count + bytes.size() / sizeof(Item));
      std::ranges::copy(std::as_bytes(std::span(bytes)),
                        std::as_writable_bytes(std::span(all).subspan(count)).begin());
    }
    return all;
  }

  // Replaces each count by its total over the members.
  void add_up(std::initializer_list<uint64_t*> counts) {
    std::vector<uint64_t> own;
    for (uint64_t* count : counts) {
      own.push_back(*count);
      *count = 0;
    }
    size_t index = 0;
    for (const uint64_t part : gather(own)) *std::data(counts)[index++ % counts.size()] += part;
  }

 private:
  template <typename Item>
  static std::string_view bytes_of(const std::vector<Item>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
  }
};

inline Team& alone() {
  static Team itself;
  return itself;
}

}  // namespace extrae::io
