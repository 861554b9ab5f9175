// Starting, pausing, saving and stopping.
#ifndef EXTRAE_SDK_SESSION_HPP
#define EXTRAE_SDK_SESSION_HPP

#include <array>
#include <chrono>
#include <cstdint>
#include <initializer_list>

#include "detail/calls.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

inline void pause() noexcept { EXTRAE_CALL_(Extrae_shutdown()); }
inline void resume() noexcept { EXTRAE_CALL_(Extrae_restart()); }
inline void flush() noexcept { EXTRAE_CALL_(Extrae_flush()); }

// Writes all that is kept of the run, while recording goes on. Only the caller waits. False if tracing is
// off, or the output could not be written.
inline bool snapshot(const Text& output) noexcept {
  EXTRAE_CALL_(if (Extrae_snapshot(output.c_str(), 0) != 0) return true);
  return false;
}

// The same for its newest part, as in extrae::snapshot("slow.html", 30s).
template <typename Number, typename Period>
bool snapshot(const Text& output, std::chrono::duration<Number, Period> last) noexcept {
  const double given = std::chrono::duration<double, std::nano>(last).count();
  // It must not overflow, nor become the 0 that stands for everything.
  const auto last_ns = static_cast<uint64_t>(given > 9e18 ? 9e18 : given > 1 ? given : 1);
  EXTRAE_CALL_(if (Extrae_snapshot(output.c_str(), last_ns) != 0) return true);
  return false;
}

// Records whatever the environment says, for as long as it lives.
//
//   extrae::Session session("run.pftrace");
//   extrae::Session session({{"output", "run.prv"}, {"dir", "/scratch"}});
class Session {
 public:
  struct Setting {
    Text name;
    Text value;
  };

  Session() noexcept : Session(std::initializer_list<Setting>()) {}
  // A template, so that braces can only mean settings.
  template <typename Path, typename = std::enable_if_t<std::is_convertible_v<const Path&, Text>>>
  explicit Session(const Path& output) noexcept : Session({Setting{"output", output}}) {}
  explicit Session(std::initializer_list<Setting> settings) noexcept {
    std::array<extrae_setting_t, 128> texts{};  // more than there are
    unsigned count = 0;
    for (const Setting& each : settings) {
      if (count < texts.size()) texts[count++] = {each.name.c_str(), each.value.c_str()};
    }
    EXTRAE_CALL_(id_ = Extrae_start(texts.data(), count));
    is_sound_ = id_ != 0;
  }
  ~Session() { stop(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Ends it early. False if it never started, or an output could not be written.
  bool stop() noexcept {
    EXTRAE_CALL_(if (id_ != 0) is_sound_ = Extrae_stop(std::exchange(id_, 0)) != 0);
    return is_sound_;
  }

 private:
  int id_ = 0;
  bool is_sound_ = false;
};

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
