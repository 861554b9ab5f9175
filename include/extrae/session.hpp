// Starting, pausing and stopping.
#ifndef EXTRAE_SDK_SESSION_HPP
#define EXTRAE_SDK_SESSION_HPP

#include <array>
#include <initializer_list>

#include "detail/calls.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

inline void pause() noexcept { EXTRAE_CALL_(Extrae_shutdown()); }
inline void resume() noexcept { EXTRAE_CALL_(Extrae_restart()); }
inline void flush() noexcept { EXTRAE_CALL_(Extrae_flush()); }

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
