// Uses what only C++ has.
#include <scorep/SCOREP_User.h>
#include <vt_user.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <extrae/extrae.hpp>
#include <filesystem>
#include <stdexcept>
#include <vector>

// NOLINTBEGIN(misc-use-internal-linkage): the namespace shows in the names of regions
namespace shapes {

enum class Light : unsigned char { kRed = 0, kAmber = 5, kGreen = 6, kFar = 200 };
enum Plain { kOnly = 3 };

// Defined before main, while tracing is still off.
const extrae::EnumType<Light> light("Light", {{Light::kGreen, "go"}, {Light::kFar, "far"}});

template <typename T>
struct Box {
  Box() { EXTRAE_FUNCTION(); }
  const std::vector<T>* box(int /*unused*/) const {
    EXTRAE_FUNCTION();
    return nullptr;
  }
  bool operator<(const Box& /*other*/) const {
    EXTRAE_FUNCTION();
    throw std::runtime_error("no order");
  }
};

void regions() {
  const Box<int> box;
  box.box(0);
  try {
    EXTRAE_SCOPE("try");
    std::printf("%d", static_cast<int>(box < Box<int>(box)));
  } catch (const std::runtime_error&) {
    const std::string long_name(300, 'x');
    EXTRAE_SCOPE_DYNAMIC(std::string_view(long_name).substr(100));
  }
  const extrae::Scope scope(extrae::Region(std::string_view("cut here", 3)));
  VT_TRACER("vt")
  SCOREP_USER_REGION("scorep", SCOREP_USER_REGION_TYPE_COMMON)
}

void types() {
  for (const Light each : {Light::kRed, Light::kAmber, Light::kGreen, Light::kFar}) light.set(each);
  light.end();
  extrae::EnumType<Plain>(2000, "Plain", {{kOnly, "only"}}).set(kOnly);
  extrae::EventType("Step").label(-2, std::string("minus two")).set(-2);
  extrae::Counter("Queue", "jobs").set(size_t{9});
  const std::atomic<int> shared{3};
  const std::atomic<double> share{0.75};
  EXTRAE_COUNTER("Converted", shared);
  EXTRAE_COUNTER("Converted", share);
  EXTRAE_COUNTER("Converted", [] { return std::pair<int, int>(1, 2); }().second);
}

void places() {
  {
    const extrae::VirtualThreadScope outer(1);
    {
      const extrae::VirtualThreadScope inner(2);
      extrae::mark("inner");
    }
    extrae::mark("outer");
  }
  extrae::mark("thread");
  const extrae::Track track("Device");
  const auto now = std::chrono::steady_clock::now();
  track.span(extrae::Region("kernel"), now, now + std::chrono::microseconds(1500));
  track.set(extrae::Counter("Load"), 0.5, now);
  track.mark("an hour ago",
             std::chrono::time_point_cast<std::chrono::seconds>(std::chrono::system_clock::now()) -
                 std::chrono::hours(1));
}

}  // namespace shapes
// NOLINTEND(misc-use-internal-linkage)

int main() {
  EXTRAE_SCOPE("before the session");
  extrae::Session session({{"output", std::string("out.pftrace")}, {"dir", std::filesystem::path("raw")}});
  shapes::regions();
  shapes::types();
  shapes::places();
  extrae::pause();
  extrae::mark("unseen");
  extrae::resume();
  extrae::flush();
  std::printf("%d", static_cast<int>(session.stop()));
}
