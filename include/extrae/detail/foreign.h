/* What the headers for VampirTrace's and Score-P's users share. They need only C99 or C++11. */
#ifndef EXTRAE_SDK_DETAIL_FOREIGN_H
#define EXTRAE_SDK_DETAIL_FOREIGN_H

#include "../interface.h"
#include "sites.h"

EXTRAE_INLINE_ extrae_region_t extrae_region_at_(const char* name, const char* file, int line) {
  return Extrae_define_region(name, file, line > 0 ? EXTRAE_CAST_(unsigned, line) : 0);
}

/* In these APIs regions nest strictly, and an end has no result of its beginning to tell whether that was
 * recorded. So each thread keeps what it has entered, in one variable for the whole program. */
#define EXTRAE_MOST_DEPTH_ 1024
typedef struct extrae_nesting_ {
  unsigned depth;
  extrae_region_t entered[EXTRAE_MOST_DEPTH_]; /* 0 if it was not recorded */
} extrae_nesting_t_;
extern __thread extrae_nesting_t_ extrae_nesting_of_thread_;
__attribute__((weak, visibility("default"))) __thread extrae_nesting_t_ extrae_nesting_of_thread_;
/* For those that were not recorded: the thread's innermost call before them. */
extern __thread uint32_t extrae_outer_calls_of_thread_[EXTRAE_MOST_DEPTH_];
__attribute__((weak,
               visibility("default"))) __thread uint32_t extrae_outer_calls_of_thread_[EXTRAE_MOST_DEPTH_];

EXTRAE_INLINE_ void extrae_push_(extrae_region_t region) {
  extrae_nesting_t_* nesting = &extrae_nesting_of_thread_;
  const unsigned depth = nesting->depth++;
  if (depth < EXTRAE_MOST_DEPTH_) {
    nesting->entered[depth] = region != 0 && Extrae_enter(region) != 0 ? region : 0;
    if (nesting->entered[depth] == 0)
      extrae_outer_calls_of_thread_[depth] = EXTRAE_CAST_(uint32_t, extrae_skip_scope_().scope >> 32);
  } else if (EXTRAE_IS_RECORDING()) {
    Extrae_get_interface()->refuse("VampirTrace's and Score-P's regions nest 1024 deep; the rest are dropped",
                                   1);
  }
}

EXTRAE_INLINE_ void extrae_push_named_(const char* name, const char* file, int line) {
  extrae_push_(EXTRAE_IS_RECORDING() ? extrae_region_at_(name, file, line) : 0);
}

EXTRAE_INLINE_ void extrae_pop_(void) {
  extrae_nesting_t_* nesting = &extrae_nesting_of_thread_;
  if (nesting->depth == 0 || --nesting->depth >= EXTRAE_MOST_DEPTH_) return;
  if (nesting->entered[nesting->depth] != 0) {
    Extrae_leave(nesting->entered[nesting->depth]);
  } else {
    const extrae_scope_t outer = extrae_outer_calls_of_thread_[nesting->depth];
    extrae_end_skipped_(&Extrae_innermost_call_, outer << 32);
  }
}

EXTRAE_INLINE_ void extrae_signed_event_(extrae_type_t type, long long value) {
  Extrae_event(type, EXTRAE_CAST_(extrae_value_t, value));
}

/* The same in every process. */
EXTRAE_INLINE_ unsigned extrae_number_of_name_(const char* name) {
  unsigned number = 0;
  while (name && *name) number = number * 131 + EXTRAE_CAST_(unsigned char, *name++);
  return number >> 1;
}

#ifdef __cplusplus
class extrae_foreign_scope_ {
 public:
  explicit extrae_foreign_scope_(extrae_region_t region)
      : handle_(EXTRAE_BEGIN_IF_(region != 0, extrae_begin_scope_(region, nullptr, 0))) {}
  extrae_foreign_scope_(const char* name, const char* file, int line)
      : extrae_foreign_scope_(EXTRAE_IS_RECORDING() ? extrae_region_at_(name, file, line) : 0) {}
  ~extrae_foreign_scope_() { extrae_end_scope_(&handle_); }
  extrae_foreign_scope_(const extrae_foreign_scope_&) = delete;
  extrae_foreign_scope_& operator=(const extrae_foreign_scope_&) = delete;

 private:
  extrae_handle_t_ handle_;
};
#endif

#endif
