// The classes behind Tracy's zones, under the names by which programs use them.
#ifndef EXTRAE_SDK_TRACY_ZONE_HPP
#define EXTRAE_SDK_TRACY_ZONE_HPP

#include <cstdarg>
#include <type_traits>

#include "calls.h"

#if __cplusplus >= 201703L
#include "../../../detail/names.hpp"
#endif

namespace tracy {

struct SourceLocationData {
  const char* name;
  const char* function;
  const char* file;
  uint32_t line;
  uint32_t color;
};

class ScopedZone {
 public:
  struct Site {
    extrae_region_t region;
  };

  explicit ScopedZone(Site site) noexcept : zone_(extrae_tracy_begin_(site.region)) {}
  // These two look their region up at every call.
  explicit ScopedZone(const SourceLocationData* source, int32_t /*depth*/ = 0, bool is_active = true) noexcept
      : ScopedZone(Site{is_wanted(is_active)
                            ? Extrae_define_region(source->name ? source->name : source->function,
                                                   source->file, source->line)
                            : 0}) {}
  ScopedZone(uint32_t line, const char* file, size_t file_size, const char* function, size_t function_size,
             const char* name, size_t name_size, int32_t /*depth*/ = 0, bool is_active = true)
      : ScopedZone(Site{!is_wanted(is_active) ? 0
                        : name                ? region_of(name, name_size, file, file_size, line)
                                              : region_of(function, function_size, file, file_size, line)}) {}
  ~ScopedZone() { extrae_tracy_end_(zone_); }
  ScopedZone(const ScopedZone&) = delete;
  ScopedZone& operator=(const ScopedZone&) = delete;

  void Text(const char* text, size_t size) {
    extrae_tracy_text_(zone_, EXTRAE_TRACY_TEXT_, texts_++, text, size);
  }
  void Name(const char* text, size_t size) const {
    extrae_tracy_text_(zone_, EXTRAE_TRACY_NAME_, 0, text, size);
  }
  void Value(uint64_t value) { extrae_tracy_value_(zone_, values_++, value); }
  void Color(uint32_t /*color*/) const {}
  bool IsActive() const { return zone_.active != 0; }

  __attribute__((format(printf, 2, 3))) void TextFmt(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (IsActive()) print(EXTRAE_TRACY_TEXT_, texts_++, format, arguments);
    va_end(arguments);
  }
  __attribute__((format(printf, 2, 3))) void NameFmt(const char* format, ...) const {
    va_list arguments;
    va_start(arguments, format);
    if (IsActive()) print(EXTRAE_TRACY_NAME_, 0, format, arguments);
    va_end(arguments);
  }

  static bool is_wanted(bool is_active) { return is_active && extrae_tracy_is_on_() != 0; }

  static extrae_region_t named_region(extrae_region_t* site, const char* name, const char* function,
                                      const char* file, unsigned line) {
    return extrae_tracy_region_(site, name ? name : function, file, line);
  }
  // Regions of one name share a row of the tables, so a method's name keeps its class.
  static extrae_region_t function_region(extrae_region_t* site, const char* name, const char* signature,
                                         const char* file, unsigned line) {
    if (const extrae_region_t known = EXTRAE_TRACY_LOAD_(*site)) return known;
#if __cplusplus >= 201703L
    return extrae_tracy_region_(site, extrae::Text(extrae::detail::qualified_name(signature, name)).c_str(),
                                file, line);
#else
    return extrae_tracy_region_(site, (static_cast<void>(name), signature), file, line);
#endif
  }

 private:
  __attribute__((noinline)) static extrae_region_t region_of(const char* name, size_t name_size,
                                                             const char* file, size_t file_size,
                                                             unsigned line) {
    EXTRAE_TRACY_TERMINATE_(whole_name, name, name_size);
    EXTRAE_TRACY_TERMINATE_(whole_file, file, file_size);
    return Extrae_define_region(whole_name, whole_file, line);
  }

  __attribute__((format(printf, 4, 0), noinline)) void print(int kind, unsigned earlier, const char* format,
                                                             va_list arguments) const {
    va_list again;
    va_copy(again, arguments);
    const int needed = vsnprintf(nullptr, 0, format, again);
    va_end(again);
    if (needed < 0) return;
    const auto whole = static_cast<unsigned>(needed);
    const size_t size = whole < EXTRAE_TRACY_MOST_BYTES_ ? whole : EXTRAE_TRACY_MOST_BYTES_;
    char* const text = static_cast<char*>(__builtin_alloca(size + 1));
    vsnprintf(text, size + 1, format, arguments);
    extrae_tracy_text_(zone_, kind, earlier, text, size);
  }

  const extrae_tracy_zone_t_ zone_;
  unsigned texts_ = 0;
  unsigned values_ = 0;
};

inline void log_(const char* text) { extrae_tracy_mark_(text); }
inline void log_(size_t size, const char* text) { extrae_tracy_message_(text, size); }

template <typename Number>
void plot_(const char* name, Number value) {
  if (std::is_floating_point<Number>::value) {
    extrae_tracy_plot_real_(name, static_cast<double>(value));
  } else {
    extrae_tracy_plot_integer_(name, static_cast<int64_t>(value));
  }
}

}  // namespace tracy

#endif
