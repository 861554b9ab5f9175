// Regions, their categories, and the calls of them on a thread.
#ifndef EXTRAE_SDK_REGIONS_HPP
#define EXTRAE_SDK_REGIONS_HPP

#include <cstdint>

#include "attributes.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

// For all threads, and over EXTRAE_CATEGORIES. A region that is open meanwhile still gets its end.
inline void enable(const Text& category, bool is_enabled = true) noexcept {
  EXTRAE_CALL_(Extrae_enable(category.c_str(), is_enabled ? 1 : 0));
}

// A region that is defined once, for a name that is known only at run time.
class Region {
 public:
  explicit Region(const Text& name, const char* file = __builtin_FILE(),
                  unsigned line = __builtin_LINE()) noexcept {
    EXTRAE_CALL_(number_ = Extrae_define_region(name.c_str(), file, line));
  }
  // No constructor, since its second text is a file.
  static Region in(const Text& category, const Text& name, const char* file = __builtin_FILE(),
                   unsigned line = __builtin_LINE()) noexcept {
    Region region;
    EXTRAE_CALL_({
      region.number_ = Extrae_define_region_in(category.c_str(), name.c_str(), file, line);
      region.gate_ = Extrae_category_gate(category.c_str());
    })
    return region;
  }

  extrae_region_t number() const noexcept { return number_; }
  // False while tracing is off or paused, or its category is off.
  bool is_recording() const noexcept {
    return gate_ != nullptr ? EXTRAE_IS_OPEN_(gate_) : ::extrae::EXTRAE_NAMESPACE_::is_recording();
  }

 private:
  Region() = default;

  extrae_region_t number_ = 0;
  const uint32_t* gate_ = nullptr;  // of its category
};

// In a region until it is ended or destroyed. A call has a duration only if that happens on the same thread,
// and no later call of the region is still open.
class [[nodiscard]] Scope {
 public:
  explicit Scope(Region region) noexcept : Scope(region.is_recording() ? region.number() : 0) {}
  // 0 is one that is not recorded.
  explicit Scope(extrae_region_t region) noexcept {
    EXTRAE_CALL_(handle_ = EXTRAE_BEGIN_IF_(region != 0, extrae_begin_scope_(region, nullptr, 0)));
  }
  // For the macros.
  explicit Scope(extrae_handle_t_ handle) noexcept : handle_(handle) {}
  [[gnu::always_inline]] ~Scope() { end(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  // It need not be the innermost.
  template <typename Name, typename Value>
  const Scope& attribute(const Name& key, const Value& value) const noexcept {
    EXTRAE_CALL_(if (is_recorded())
                     detail::add_to_scope(handle_, detail::attribute_of(Key(key).number(), value)));
    return *this;
  }
  // False once it has ended.
  bool is_recorded() const noexcept { return EXTRAE_IS_RECORDED_(handle_.scope); }
  [[gnu::always_inline]] void end() noexcept { EXTRAE_CALL_(extrae_end_scope_(&handle_)); }

 private:
  mutable extrae_handle_t_ handle_{0, 0};  // or gcc keeps a constant scope in memory
};

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
