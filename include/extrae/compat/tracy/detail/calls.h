/* What Tracy's macros do here, for C99 and C++11. Names that end in an underscore are not for programs. */
#ifndef EXTRAE_SDK_TRACY_CALLS_H
#define EXTRAE_SDK_TRACY_CALLS_H

#define EXTRAE_TRACY_JOIN_NOW_(left, right) left##right
#define EXTRAE_TRACY_JOIN_(left, right) EXTRAE_TRACY_JOIN_NOW_(left, right)
#define EXTRAE_TRACY_SITE_ EXTRAE_TRACY_JOIN_(extrae_tracy_site_, __LINE__)

#if !defined(TRACY_ENABLE) || defined(EXTRAE_DISABLE)

#define EXTRAE_TRACY_(...)
#define EXTRAE_TRACY_OR_(enabled, disabled) disabled

#else

#define EXTRAE_TRACY_ENABLED_
#define EXTRAE_TRACY_(...) __VA_ARGS__
#define EXTRAE_TRACY_OR_(enabled, disabled) enabled

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../../detail/scopes.h"
#include "../../../extrae.h"
#include "../../../interface.h"

/* One variable for the whole program. Racing threads store the same, so relaxed accesses do. */
#define EXTRAE_TRACY_SHARED_(declaration) \
  extern declaration;                     \
  __attribute__((weak, visibility("default"))) declaration
#define EXTRAE_TRACY_LOAD_(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define EXTRAE_TRACY_STORE_(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

/* One byte more than the runtime keeps, so that it cuts between characters. */
#define EXTRAE_TRACY_MOST_BYTES_ 8001U
/* Declares `copy` as the text with a NUL. */
#define EXTRAE_TRACY_TERMINATE_(copy, text, size)                                                   \
  const size_t copy##_size = (size) < EXTRAE_TRACY_MOST_BYTES_ ? (size) : EXTRAE_TRACY_MOST_BYTES_; \
  char* const copy = EXTRAE_CAST_(char*, __builtin_alloca(copy##_size + 1));                        \
  if (copy##_size > 0) memcpy(copy, text, copy##_size);                                             \
  (copy)[copy##_size] = '\0'

EXTRAE_INLINE_ int extrae_tracy_is_on_(void) { return EXTRAE_IS_OPEN_(Extrae_gate); }

EXTRAE_INLINE_ int extrae_tracy_ignore_(int first, ...) { return first; }

/* Never 0. */
EXTRAE_INLINE_ uint64_t extrae_tracy_hash_(const char* name) {
  uint64_t hash = 1;
  for (; *name != '\0'; ++name) {
    hash = (hash + EXTRAE_CAST_(unsigned char, *name)) * UINT64_C(0x9E3779B97F4A7C15);
    hash ^= hash >> 29;
  }
  return hash | UINT64_C(1) << 63;
}

/* ---- Plots and fibers. Defining a name takes a lock, so recent ones are kept: half a hash, and a number. */

EXTRAE_TRACY_SHARED_(uint64_t extrae_tracy_names_[1024]);

EXTRAE_INLINE_ uint32_t extrae_tracy_recall_(uint64_t hash) {
  const uint64_t entry = EXTRAE_TRACY_LOAD_(extrae_tracy_names_[hash % 1024]);
  return entry >> 32 == hash >> 32 ? EXTRAE_CAST_(uint32_t, entry) : 0;
}

EXTRAE_INLINE_ uint32_t extrae_tracy_remember_(uint64_t hash, uint32_t number) {
  EXTRAE_TRACY_STORE_(extrae_tracy_names_[hash % 1024], hash >> 32 << 32 | number);
  return number;
}

/* A plot is one graph, whichever threads add to it. */
EXTRAE_INLINE_ extrae_place_t extrae_tracy_plots_(void) {
  static extrae_track_t track;
  extrae_place_t place = {EXTRAE_TRACY_LOAD_(track), 0, EXTRAE_CLOCK_NOW};
  if (place.track == 0) EXTRAE_TRACY_STORE_(track, place.track = Extrae_define_track("Plots"));
  return place;
}

EXTRAE_INLINE_ extrae_type_t extrae_tracy_counter_(const char* name) {
  const uint64_t hash = extrae_tracy_hash_(name);
  const extrae_type_t known = extrae_tracy_recall_(hash);
  return known != 0 ? known : extrae_tracy_remember_(hash, Extrae_define_counter(name, ""));
}

EXTRAE_INLINE_ void extrae_tracy_plot_real_(const char* name, double value) {
  if (extrae_tracy_is_on_()) {
    const extrae_place_t place = extrae_tracy_plots_();
    Extrae_real_event_at(&place, extrae_tracy_counter_(name), value);
  }
}

EXTRAE_INLINE_ void extrae_tracy_plot_integer_(const char* name, int64_t value) {
  if (extrae_tracy_is_on_()) {
    const extrae_place_t place = extrae_tracy_plots_();
    Extrae_event_at(&place, extrae_tracy_counter_(name), EXTRAE_CAST_(extrae_value_t, value));
  }
}

#ifdef TRACY_FIBERS
typedef struct extrae_tracy_fiber_ {
  const char* name;
  uint32_t epoch; /* in which it last gave that name */
} extrae_tracy_fiber_t_;
EXTRAE_TRACY_SHARED_(__thread extrae_tracy_fiber_t_ extrae_tracy_thread_fiber_);

/* Not inlined, or a fiber that has moved might use the address of its earlier thread's variable. */
__attribute__((noinline, unused)) static extrae_tracy_fiber_t_* extrae_tracy_current_fiber_(void) {
  __asm__ __volatile__("");
  return &extrae_tracy_thread_fiber_;
}

/* The thread's fiber, or 0. It gives its name once for each value of the gate, since a bounded recording
 * drops names with the records of their time. */
__attribute__((noinline, unused)) static extrae_track_t extrae_tracy_named_fiber_(void) {
  extrae_tracy_fiber_t_* const fiber = extrae_tracy_current_fiber_();
  const uint32_t epoch = EXTRAE_TRACY_LOAD_(*Extrae_gate);
  uintptr_t address = 0;
  uint64_t hash = 0;
  if (!fiber->name) return 0;
  /* As in Tracy, the address of the name tells fibers apart. */
  memcpy(&address, &fiber->name, sizeof address);
  if (epoch != fiber->epoch && epoch != EXTRAE_GATE_CLOSED) {
    fiber->epoch = epoch;
    hash = extrae_tracy_hash_(fiber->name) + address * UINT64_C(0x9E3779B97F4A7C15);
    if (extrae_tracy_recall_(hash) != epoch) {
      Extrae_name_track(address | EXTRAE_FIBER_TRACK(0), fiber->name);
      extrae_tracy_remember_(hash, epoch);
    }
  }
  return address | EXTRAE_FIBER_TRACK(0);
}
#define EXTRAE_TRACY_TRACK_ extrae_tracy_named_fiber_()

/* Null leaves it. */
EXTRAE_INLINE_ void extrae_tracy_enter_fiber_(const char* name) {
  extrae_tracy_fiber_t_* const fiber = extrae_tracy_current_fiber_();
  fiber->name = name;
  fiber->epoch = 0;
  extrae_tracy_named_fiber_();
}
#define EXTRAE_TRACY_FIBERS_(...) __VA_ARGS__
#else
#define EXTRAE_TRACY_TRACK_ 0U
#endif

/* ---- Zones ---- */

typedef struct extrae_tracy_zone_ {
  extrae_track_t track;
  extrae_scope_t scope;
  extrae_region_t region;
  int active; /* programs read it by this name */
} extrae_tracy_zone_t_;

/* Region 0 gives a zone that records nothing, and takes the attributes that are meant for it. */
EXTRAE_INLINE_ extrae_tracy_zone_t_ extrae_tracy_begin_(extrae_region_t region) {
  extrae_tracy_zone_t_ zone = {0, 0, region, 0};
  if (region == 0 && !EXTRAE_IS_STARTED_()) return zone;
  zone.track = EXTRAE_TRACY_TRACK_;
  if (region != 0) {
    zone.scope = zone.track == 0 ? Extrae_begin_scope(region)
                                 : Extrae_get_interface()->begin_scope_on(zone.track, region);
  }
  zone.active = zone.scope != 0;
  if (!zone.active && zone.track == 0) zone.scope = Extrae_skip_scope();
  return zone;
}

EXTRAE_INLINE_ void extrae_tracy_end_(extrae_tracy_zone_t_ zone) {
  if (zone.scope == 0) return;
  if (zone.track == 0) {
    Extrae_end_scope(zone.region, zone.scope);
  } else {
#ifdef TRACY_FIBERS
    extrae_tracy_named_fiber_();
#endif
    Extrae_get_interface()->end_scope_on(zone.track, zone.region, zone.scope);
  }
}

EXTRAE_INLINE_ extrae_region_t extrae_tracy_region_(extrae_region_t* site, const char* name, const char* file,
                                                    unsigned line) {
  extrae_region_t region = EXTRAE_TRACY_LOAD_(*site);
  if (region == 0) EXTRAE_TRACY_STORE_(*site, region = Extrae_define_region(name, file, line));
  return region;
}

enum { EXTRAE_TRACY_TEXT_, EXTRAE_TRACY_VALUE_, EXTRAE_TRACY_NAME_, EXTRAE_TRACY_MOST_KEYS_ = 32 };

/* Tracy keeps all texts and values of a zone, so each gets a key of its own: text, text2, text3. */
EXTRAE_INLINE_ extrae_key_t extrae_tracy_key_(int kind, unsigned earlier) {
  static extrae_key_t keys[3][EXTRAE_TRACY_MOST_KEYS_];
  static const char* const names[3] = {"text", "value", "name"};
  const unsigned index = earlier < EXTRAE_TRACY_MOST_KEYS_ ? earlier : EXTRAE_TRACY_MOST_KEYS_ - 1;
  extrae_key_t key = EXTRAE_TRACY_LOAD_(keys[kind][index]);
  char name[16];
  if (key != 0) return key;
  snprintf(name, sizeof name, "%s%.0u", names[kind], index == 0 ? 0 : index + 1);
  EXTRAE_TRACY_STORE_(keys[kind][index], key = Extrae_define_key(name));
  return key;
}

EXTRAE_INLINE_ void extrae_tracy_add_(extrae_tracy_zone_t_ zone, const extrae_attribute_t* attribute) {
  if (zone.track == 0) {
    Extrae_scope_attributes(zone.region, zone.scope, attribute, 1);
  } else {
    Extrae_get_interface()->attributes_on(zone.track, zone.region, zone.scope, attribute, 1);
  }
}

EXTRAE_INLINE_ void extrae_tracy_text_(extrae_tracy_zone_t_ zone, int kind, unsigned earlier,
                                       const char* text, size_t size) {
  extrae_attribute_t attribute = {0, EXTRAE_TEXT, {0}, size};
  if (!zone.active) return;
  attribute.key = extrae_tracy_key_(kind, earlier);
  attribute.value.text = text;
  extrae_tracy_add_(zone, &attribute);
}

EXTRAE_INLINE_ void extrae_tracy_value_(extrae_tracy_zone_t_ zone, unsigned earlier, uint64_t value) {
  extrae_attribute_t attribute = {0, EXTRAE_INTEGER, {EXTRAE_CAST_(int64_t, value)}, 0};
  char digits[24];
  if (!zone.active) return;
  attribute.key = extrae_tracy_key_(EXTRAE_TRACY_VALUE_, earlier);
  if (attribute.value.integer < 0) {
    attribute.type = EXTRAE_TEXT;
    attribute.value.text = digits;
    attribute.size = EXTRAE_CAST_(size_t, snprintf(digits, sizeof digits, "%" PRIu64, value));
  }
  extrae_tracy_add_(zone, &attribute);
}

/* ---- Messages and names of threads ---- */

EXTRAE_INLINE_ void extrae_tracy_mark_(const char* text) {
  if (extrae_tracy_is_on_()) {
    const extrae_place_t place = {EXTRAE_TRACY_TRACK_, 0, EXTRAE_CLOCK_NOW};
    Extrae_mark_at(&place, text);
  }
}

__attribute__((noinline, unused)) static void extrae_tracy_message_(const char* text, size_t size) {
  if (extrae_tracy_is_on_()) {
    EXTRAE_TRACY_TERMINATE_(copy, text, size);
    extrae_tracy_mark_(copy);
  }
}

EXTRAE_INLINE_ void extrae_tracy_name_thread_(const char* name) {
  Extrae_get_interface()->name_this_thread(name);
}

/* ---- Frames: the calls of a region on a track, both named after their set ---- */

typedef struct extrae_tracy_frames_ {
  uint64_t hash;
  extrae_track_t track;
  extrae_region_t region;
  int is_open;
  int64_t count;
} extrae_tracy_frames_t_;

EXTRAE_TRACY_SHARED_(extrae_tracy_frames_t_ extrae_tracy_frame_sets_[256]);

/* It also counts while nothing is recorded, so that a frame's number is the program's own. */
EXTRAE_INLINE_ void extrae_tracy_mark_frame_(extrae_tracy_frames_t_* frames, const char* name, int begins) {
  extrae_place_t place = {EXTRAE_TRACY_LOAD_(frames->track), 0, EXTRAE_CLOCK_NOW};
  extrae_attribute_t number = {0, EXTRAE_INTEGER, {0}, 0};
  extrae_region_t region = 0;
  /* It pairs with the release below, which publishes the track and the region. */
  if (__atomic_exchange_n(&frames->is_open, 0, __ATOMIC_ACQUIRE) != 0) {
    place.track = EXTRAE_TRACY_LOAD_(frames->track);
    Extrae_leave_at(&place, EXTRAE_TRACY_LOAD_(frames->region));
  }
  if (!begins) return;
  number.value.integer = __atomic_add_fetch(&frames->count, 1, __ATOMIC_RELAXED);
  if (!extrae_tracy_is_on_()) return;
  if (place.track == 0) EXTRAE_TRACY_STORE_(frames->track, place.track = Extrae_define_track(name));
  region = extrae_tracy_region_(&frames->region, name, "", 0);
  if (Extrae_enter_at(&place, region) == 0) return;
  number.key = Extrae_define_key("frame");
  Extrae_attributes_at(&place, &number, 1);
  /* Another thread may have begun a frame of the set meanwhile. */
  if (__atomic_exchange_n(&frames->is_open, 1, __ATOMIC_RELEASE) != 0) Extrae_leave_at(&place, region);
}

/* Ends the set's open frame, and may begin the next. */
EXTRAE_INLINE_ void extrae_tracy_frame_(const char* given_name, int begins) {
  const char* const name = given_name ? given_name : "Frame";
  const uint64_t hash = extrae_tracy_hash_(name);
  unsigned tries = 0;
  for (; tries < 256; ++tries) {
    extrae_tracy_frames_t_* const frames = &extrae_tracy_frame_sets_[(hash + tries) % 256];
    const uint64_t owner = __sync_val_compare_and_swap(&frames->hash, UINT64_C(0), hash);
    if (owner == 0 || owner == hash) {
      extrae_tracy_mark_frame_(frames, name, begins);
      return;
    }
  }
  Extrae_get_interface()->refuse("there is room for 256 sets of Tracy's frames; the rest are dropped", 1);
}

#endif

#ifndef EXTRAE_TRACY_FIBERS_
#define EXTRAE_TRACY_FIBERS_(...)
#endif

/* For arguments that have no counterpart. They are not evaluated, and count as used. */
#define EXTRAE_TRACY_IGNORE_(...) EXTRAE_TRACY_((void)sizeof(extrae_tracy_ignore_(0, __VA_ARGS__)))
#define EXTRAE_TRACY_BESIDE_(ignored, value) (EXTRAE_TRACY_IGNORE_(ignored), (value))

#endif
