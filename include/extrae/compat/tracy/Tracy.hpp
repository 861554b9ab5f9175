// The macros of the Tracy profiler's C++ API, recorded by this SDK. It is an independent implementation, and
// needs C++11. As with Tracy, they do nothing unless TRACY_ENABLE is defined.
#ifndef EXTRAE_SDK_TRACY_HPP
#define EXTRAE_SDK_TRACY_HPP

#include "../common/TracyColor.hpp"
#include "../common/TracySystem.hpp"
#include "detail/calls.h"

#ifdef EXTRAE_TRACY_ENABLED_
#include "detail/lockable.hpp"
#include "detail/zone.hpp"
#endif

namespace tracy {
enum class PlotFormatType : unsigned char { Number, Memory, Percentage };
enum class MessageSeverity : unsigned char { Trace, Debug, Info, Warning, Error, Fatal };
inline void StartupProfiler() {}
inline void ShutdownProfiler() {}
}  // namespace tracy

#define TracyConcat(left, right) EXTRAE_TRACY_JOIN_(left, right)
#ifndef TracyFunction
#define TracyFunction __FUNCTION__
#endif
#ifndef TracyFile
#define TracyFile __FILE__
#endif
#ifndef TracyLine
#define TracyLine __LINE__
#endif
#ifndef TRACY_CALLSTACK
#define TRACY_CALLSTACK 0
#endif
#define TracyNoop EXTRAE_TRACY_IGNORE_(0)

// ---- Zones. A suffix C adds a colour, and S the depth of a call stack. ----

#define EXTRAE_TRACY_ZONE_(zone, active, region) \
  ::tracy::ScopedZone zone(::tracy::ScopedZone::Site{::tracy::ScopedZone::is_wanted(active) ? (region) : 0U})
#define EXTRAE_TRACY_SITE_ZONE_(zone, active, find_region, ...) \
  static extrae_region_t EXTRAE_TRACY_SITE_;                    \
  EXTRAE_TRACY_ZONE_(zone, active, find_region(&EXTRAE_TRACY_SITE_, __VA_ARGS__, TracyFile, TracyLine))

#define ZoneNamed(zone, active)                                                                            \
  EXTRAE_TRACY_(EXTRAE_TRACY_SITE_ZONE_(zone, active, ::tracy::ScopedZone::function_region, TracyFunction, \
                                        __PRETTY_FUNCTION__))
#define ZoneNamedN(zone, name, active) \
  EXTRAE_TRACY_(EXTRAE_TRACY_SITE_ZONE_(zone, active, ::tracy::ScopedZone::named_region, name, TracyFunction))
#define ZoneTransient(zone, active) ZoneNamed(zone, active)
#define ZoneTransientN(zone, name, active) \
  EXTRAE_TRACY_(EXTRAE_TRACY_ZONE_(zone, active, Extrae_define_region(name, TracyFile, TracyLine)))

#define ZoneNamedC(zone, color, active) ZoneNamed(zone, EXTRAE_TRACY_BESIDE_(color, active))
#define ZoneNamedNC(zone, name, color, active) ZoneNamedN(zone, name, EXTRAE_TRACY_BESIDE_(color, active))
#define ZoneTransientNC(zone, name, color, active) \
  ZoneTransientN(zone, name, EXTRAE_TRACY_BESIDE_(color, active))
#define ZoneNamedS(zone, depth, active) ZoneNamedC(zone, depth, active)
#define ZoneNamedNS(zone, name, depth, active) ZoneNamedNC(zone, name, depth, active)
#define ZoneNamedCS(zone, color, depth, active) ZoneNamedC(zone, color, EXTRAE_TRACY_BESIDE_(depth, active))
#define ZoneNamedNCS(zone, name, color, depth, active) \
  ZoneNamedNC(zone, name, color, EXTRAE_TRACY_BESIDE_(depth, active))
#define ZoneTransientS(zone, depth, active) ZoneNamedC(zone, depth, active)
#define ZoneTransientNS(zone, name, depth, active) ZoneTransientNC(zone, name, depth, active)

// An inner block's zone hides the outer one's on purpose.
#ifdef EXTRAE_TRACY_ENABLED_
#define EXTRAE_TRACY_HIDING_(declaration)                                                    \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") declaration; \
  _Pragma("GCC diagnostic pop")
#else
#define EXTRAE_TRACY_HIDING_(declaration)
#endif
#define ZoneScoped EXTRAE_TRACY_HIDING_(ZoneNamed(___tracy_scoped_zone, true))
#define ZoneScopedN(name) EXTRAE_TRACY_HIDING_(ZoneNamedN(___tracy_scoped_zone, name, true))
#define ZoneScopedC(color) EXTRAE_TRACY_HIDING_(ZoneNamedC(___tracy_scoped_zone, color, true))
#define ZoneScopedNC(name, color) EXTRAE_TRACY_HIDING_(ZoneNamedNC(___tracy_scoped_zone, name, color, true))
#define ZoneScopedS(depth) ZoneScopedC(depth)
#define ZoneScopedNS(name, depth) ZoneScopedNC(name, depth)
#define ZoneScopedCS(color, depth) ZoneScopedC(EXTRAE_TRACY_BESIDE_(depth, color))
#define ZoneScopedNCS(name, color, depth) ZoneScopedNC(name, EXTRAE_TRACY_BESIDE_(depth, color))

#define ZoneTextV(zone, text, size) EXTRAE_TRACY_((zone).Text(text, size))
#define ZoneTextVF(zone, ...) EXTRAE_TRACY_((zone).TextFmt(__VA_ARGS__))
#define ZoneNameV(zone, text, size) EXTRAE_TRACY_((zone).Name(text, size))
#define ZoneNameVF(zone, ...) EXTRAE_TRACY_((zone).NameFmt(__VA_ARGS__))
#define ZoneValueV(zone, value) EXTRAE_TRACY_((zone).Value(value))
#define ZoneColorV(zone, color) EXTRAE_TRACY_((zone).Color(color))
#define ZoneIsActiveV(zone) EXTRAE_TRACY_OR_((zone).IsActive(), false)
#define ZoneText(text, size) ZoneTextV(___tracy_scoped_zone, text, size)
#define ZoneTextF(...) ZoneTextVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneName(text, size) ZoneNameV(___tracy_scoped_zone, text, size)
#define ZoneNameF(...) ZoneNameVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneValue(value) ZoneValueV(___tracy_scoped_zone, value)
#define ZoneColor(color) ZoneColorV(___tracy_scoped_zone, color)
#define ZoneIsActive ZoneIsActiveV(___tracy_scoped_zone)

// ---- Frames, plots, messages and fibers ----

#define FrameMark FrameMarkNamed(nullptr)
#define FrameMarkNamed(name) EXTRAE_TRACY_(extrae_tracy_frame_(name, 1))
#define FrameMarkStart(name) FrameMarkNamed(name)
#define FrameMarkEnd(name) EXTRAE_TRACY_(extrae_tracy_frame_(name, 0))

#define TracyPlot(name, value) EXTRAE_TRACY_(::tracy::plot_(name, +(value)))

#define TracyMessage(text, size) EXTRAE_TRACY_(extrae_tracy_message_(text, size))
#define TracyMessageL(text) EXTRAE_TRACY_(extrae_tracy_mark_(text))
#define TracyMessageC(text, size, color) TracyMessage(EXTRAE_TRACY_BESIDE_(color, text), size)
#define TracyMessageLC(text, color) TracyMessageL(EXTRAE_TRACY_BESIDE_(color, text))
#define TracyMessageS(text, size, depth) TracyMessageC(text, size, depth)
#define TracyMessageLS(text, depth) TracyMessageLC(text, depth)
#define TracyMessageCS(text, size, color, depth) TracyMessageC(text, size, EXTRAE_TRACY_BESIDE_(depth, color))
#define TracyMessageLCS(text, color, depth) TracyMessageLC(text, EXTRAE_TRACY_BESIDE_(depth, color))
#define TracyLogString(severity, color, depth, ...) \
  EXTRAE_TRACY_((EXTRAE_TRACY_IGNORE_(severity, color, depth), ::tracy::log_(__VA_ARGS__)))
#define TracyAppInfo(text, size) TracyMessage(text, size)

#define TracyFiberEnter(name) EXTRAE_TRACY_FIBERS_(extrae_tracy_enter_fiber_(name))
#define TracyFiberEnterHint(name, group) TracyFiberEnter(EXTRAE_TRACY_BESIDE_(group, name))
#define TracyFiberLeave EXTRAE_TRACY_FIBERS_(extrae_tracy_enter_fiber_(nullptr))

#define TracyIsConnected EXTRAE_TRACY_OR_((extrae_tracy_is_on_() != 0), false)
#define TracyIsStarted EXTRAE_TRACY_OR_(true, false)

// ---- Lockables ----

#define EXTRAE_TRACY_LOCK_(name)                                                                 \
  EXTRAE_TRACY_({[]() -> const ::tracy::SourceLocationData* {                                    \
    static constexpr ::tracy::SourceLocationData source{nullptr, name, TracyFile, TracyLine, 0}; \
    return &source;                                                                              \
  }()})
#define LockableBase(type) EXTRAE_TRACY_OR_(tracy::Lockable<type>, type)
#define SharedLockableBase(type) EXTRAE_TRACY_OR_(tracy::SharedLockable<type>, type)
#define TracyLockableN(type, lock, name) LockableBase(type) lock EXTRAE_TRACY_LOCK_(name)
#define TracySharedLockableN(type, lock, name) SharedLockableBase(type) lock EXTRAE_TRACY_LOCK_(name)
#define TracyLockable(type, lock) TracyLockableN(type, lock, #lock)
#define TracySharedLockable(type, lock) TracySharedLockableN(type, lock, #lock)
#define LockableName(lock, text, size) EXTRAE_TRACY_((lock).CustomName(text, size))
#define LockMark(lock)                                                                                  \
  EXTRAE_TRACY_(static constexpr ::tracy::SourceLocationData TracyConcat(extrae_tracy_mark_, __LINE__){ \
      nullptr, TracyFunction, TracyFile, TracyLine, 0};)                                                \
  EXTRAE_TRACY_OR_((lock).Mark(&TracyConcat(extrae_tracy_mark_, __LINE__)), static_cast<void>(lock))

// ---- These have no counterpart ----

#define FrameImage(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyPlotConfig(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyAlloc(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyAllocN(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyAllocS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyAllocNS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyFree(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyFreeN(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyFreeS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyFreeNS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyMemoryDiscard(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyMemoryDiscardS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureAlloc(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureAllocN(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureAllocS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureAllocNS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureFree(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureFreeN(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureFreeS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureFreeNS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureMemoryDiscard(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySecureMemoryDiscardS(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySourceCallbackRegister(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyParameterRegister(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracyParameterSetup(...) EXTRAE_TRACY_IGNORE_(__VA_ARGS__)
#define TracySetProgramName(name) EXTRAE_TRACY_IGNORE_(name);

#endif
