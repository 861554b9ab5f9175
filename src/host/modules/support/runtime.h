// A module's view of the runtime. Modules link the shared runtime and reach it only through its public table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "extrae/extrae.h"
#include "extrae/interface.h"
#include "shared/platform/fixed_text.h"
#include "shared/platform/text.h"

namespace extrae::modules {

// Safe before the module's constructors have run. A module and its runtime come from one install.
inline const extrae_interface_t& runtime() {
  constinit static const extrae_interface_t* table = nullptr;
  const extrae_interface_t* known = __atomic_load_n(&table, __ATOMIC_RELAXED);
  if (known == nullptr) [[unlikely]] {
    known = Extrae_get_interface();
    __atomic_store_n(&table, known, __ATOMIC_RELAXED);
  }
  return *known;
}

// Out of line, since the line takes much stack.
[[gnu::noinline]] inline void warn(platform::TextParts parts) {
  platform::FixedText<1024> line;
  line.assign(parts);
  runtime().warn(line.c_str());
}

// For a module that is loaded, but that the program's calls do not reach. Silent unless tracing is on. It
// opens the recording, so that `extrae run` writes a trace rather than guess at another reason why there is
// none.
inline void say_why_untraced(platform::TextParts reason) {
  if (runtime().write_records(nullptr, 0, 0) != 0) warn(reason);
}

inline uint32_t read_gate() { return __atomic_load_n(Extrae_gate, __ATOMIC_RELAXED); }
inline bool is_gate_open() { return read_gate() != EXTRAE_GATE_CLOSED; }

// One of the EXTRAE_*_OPTION bits.
inline bool has_option(int bit) { return (__atomic_load_n(runtime().options, __ATOMIC_RELAXED) & bit) != 0; }

// The flag for a call whose counters the bit governs, and that the settings give counters.
inline unsigned counters_if(bool is_configured, int bit) {
  return is_configured && has_option(bit) ? EXTRAE_WITH_COUNTERS : 0;
}

// A copy of a setting in its normal form: a switch is "1" or "0", and times and sizes are nanoseconds and
// bytes.
class Setting {
 public:
  explicit Setting(const char* name) { runtime().get_setting(name, text_.data(), text_.size()); }

  std::string_view text() const { return text_.data(); }
  const char* c_str() const { return text_.data(); }
  bool is_on() const { return text() == "1"; }
  uint64_t number() const { return platform::number_in(text()); }

 private:
  std::array<char, 4096> text_;
};

}  // namespace extrae::modules
