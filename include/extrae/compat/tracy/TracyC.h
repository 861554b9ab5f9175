/* The macros of the Tracy profiler's C API, as Tracy.hpp has those of C++. Programs may leave out the
 * semicolon after one, so each brings its own. */
#ifndef EXTRAE_SDK_TRACYC_H
#define EXTRAE_SDK_TRACYC_H

#include "detail/calls.h"

typedef EXTRAE_TRACY_OR_(extrae_tracy_zone_t_, const void*) TracyCZoneCtx;
typedef const void* TracyCLockCtx;

#ifdef EXTRAE_TRACY_ENABLED_
/* A context is passed by value, so each thread counts the texts and values of each region's latest call. */
typedef struct extrae_tracy_counts_ {
  extrae_scope_t scope;
  unsigned of_kind[2];
} extrae_tracy_counts_t_;
EXTRAE_TRACY_SHARED_(__thread extrae_tracy_counts_t_ extrae_tracy_counts_of_thread_[32]);

EXTRAE_INLINE_ unsigned extrae_tracy_count_(TracyCZoneCtx zone, int kind) {
  const extrae_tracy_counts_t_ none = {zone.scope, {0, 0}};
  extrae_tracy_counts_t_* const counts = &extrae_tracy_counts_of_thread_[zone.region % 32];
  if (counts->scope != zone.scope) *counts = none;
  return counts->of_kind[kind]++;
}

EXTRAE_INLINE_ void extrae_tracy_next_text_(TracyCZoneCtx zone, const char* text, size_t size) {
  if (zone.active != 0)
    extrae_tracy_text_(zone, EXTRAE_TRACY_TEXT_, extrae_tracy_count_(zone, EXTRAE_TRACY_TEXT_), text, size);
}

EXTRAE_INLINE_ void extrae_tracy_next_value_(TracyCZoneCtx zone, uint64_t value) {
  if (zone.active != 0) extrae_tracy_value_(zone, extrae_tracy_count_(zone, EXTRAE_TRACY_VALUE_), value);
}
#endif

#define TracyCZoneN(zone, name, active)                                                       \
  EXTRAE_TRACY_(static extrae_region_t EXTRAE_TRACY_SITE_;                                    \
                TracyCZoneCtx zone = extrae_tracy_begin_(                                     \
                    (active) && extrae_tracy_is_on_()                                         \
                        ? extrae_tracy_region_(&EXTRAE_TRACY_SITE_, name, __FILE__, __LINE__) \
                        : 0U);)
#define TracyCZone(zone, active) TracyCZoneN(zone, __func__, active)
#define TracyCZoneC(zone, color, active) TracyCZone(zone, EXTRAE_TRACY_BESIDE_(color, active))
#define TracyCZoneNC(zone, name, color, active) TracyCZoneN(zone, name, EXTRAE_TRACY_BESIDE_(color, active))
#define TracyCZoneS(zone, depth, active) TracyCZoneC(zone, depth, active)
#define TracyCZoneNS(zone, name, depth, active) TracyCZoneNC(zone, name, depth, active)
#define TracyCZoneCS(zone, color, depth, active) TracyCZoneC(zone, color, EXTRAE_TRACY_BESIDE_(depth, active))
#define TracyCZoneNCS(zone, name, color, depth, active) \
  TracyCZoneNC(zone, name, color, EXTRAE_TRACY_BESIDE_(depth, active))
#define TracyCZoneEnd(zone) EXTRAE_TRACY_(extrae_tracy_end_(zone);)
#define TracyCZoneText(zone, text, size) EXTRAE_TRACY_(extrae_tracy_next_text_(zone, text, size);)
#define TracyCZoneName(zone, text, size) \
  EXTRAE_TRACY_(extrae_tracy_text_(zone, EXTRAE_TRACY_NAME_, 0, text, size);)
#define TracyCZoneValue(zone, value) EXTRAE_TRACY_(extrae_tracy_next_value_(zone, value);)

#define TracyCFrameMark TracyCFrameMarkNamed("Frame")
#define TracyCFrameMarkNamed(name) EXTRAE_TRACY_(extrae_tracy_frame_(name, 1);)
#define TracyCFrameMarkStart(name) TracyCFrameMarkNamed(name)
#define TracyCFrameMarkEnd(name) EXTRAE_TRACY_(extrae_tracy_frame_(name, 0);)

#define TracyCPlot(name, value) EXTRAE_TRACY_(extrae_tracy_plot_real_(name, value);)
#define TracyCPlotF(name, value) TracyCPlot(name, EXTRAE_CAST_(double, value))
#define TracyCPlotI(name, value) EXTRAE_TRACY_(extrae_tracy_plot_integer_(name, value);)

#define TracyCMessage(text, size) EXTRAE_TRACY_(extrae_tracy_message_(text, size);)
#define TracyCMessageL(text) EXTRAE_TRACY_(extrae_tracy_mark_(text);)
#define TracyCMessageC(text, size, color) TracyCMessage(EXTRAE_TRACY_BESIDE_(color, text), size)
#define TracyCMessageLC(text, color) TracyCMessageL(EXTRAE_TRACY_BESIDE_(color, text))
#define TracyCMessageS(text, size, depth) TracyCMessageC(text, size, depth)
#define TracyCMessageLS(text, depth) TracyCMessageLC(text, depth)
#define TracyCMessageCS(text, size, color, depth) \
  TracyCMessageC(text, size, EXTRAE_TRACY_BESIDE_(depth, color))
#define TracyCMessageLCS(text, color, depth) TracyCMessageLC(text, EXTRAE_TRACY_BESIDE_(depth, color))
#define TracyCAppInfo(text, size) TracyCMessage(text, size)

#define TracyCFiberEnter(name) EXTRAE_TRACY_FIBERS_(extrae_tracy_enter_fiber_(name);)
#define TracyCFiberLeave EXTRAE_TRACY_FIBERS_(extrae_tracy_enter_fiber_(EXTRAE_NULL_);)
#define TracyCSetThreadName(name) EXTRAE_TRACY_(extrae_tracy_name_thread_(name);)
#define TracyCIsConnected EXTRAE_TRACY_OR_(extrae_tracy_is_on_(), 0)
#define TracyCIsStarted EXTRAE_TRACY_OR_(1, 0)

/* ---- These have no counterpart ---- */

#define EXTRAE_TRACY_C_IGNORE_(...) EXTRAE_TRACY_(EXTRAE_TRACY_IGNORE_(__VA_ARGS__);)
#define TracyCZoneColor(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCFrameImage(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCPlotConfig(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCAlloc(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCAllocN(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCAllocS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCAllocNS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCFree(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCFreeN(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCFreeS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCFreeNS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCMemoryDiscard(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureAlloc(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureAllocN(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureAllocS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureAllocNS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureFree(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureFreeN(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureFreeS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureFreeNS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCMemoryDiscardS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureMemoryDiscard(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCSecureMemoryDiscardS(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockTerminate(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockBeforeLock(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockAfterLock(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockAfterUnlock(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockAfterTryLock(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockMark(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define TracyCLockCustomName(...) EXTRAE_TRACY_C_IGNORE_(__VA_ARGS__)
#define ___tracy_startup_profiler() ((void)0)
#define ___tracy_shutdown_profiler() ((void)0)
#define TracyCLockAnnounce(lock) EXTRAE_TRACY_((lock) = NULL;)

#endif
