/* What the headers for VampirTrace's and Score-P's users share. They need only C99 or C++11. */
#ifndef EXTRAE_SDK_DETAIL_FOREIGN_H
#define EXTRAE_SDK_DETAIL_FOREIGN_H

#include "../interface.h"
#include "sites.h"

#ifdef __cplusplus
#define EXTRAE_CAST_(type, value) static_cast<type>(value)
#else
#define EXTRAE_CAST_(type, value) ((type)(value))
#endif

EXTRAE_INLINE_ extrae_region_t extrae_region_at_(const char* name, const char* file, int line) {
  return Extrae_define_region(name, file, line > 0 ? EXTRAE_CAST_(unsigned, line) : 0);
}

/* These APIs do not tell whether the beginning was recorded. The merger mends an end that a pause has cut
 * off. */
EXTRAE_INLINE_ void extrae_leave_unless_paused_(extrae_region_t region) {
  if (EXTRAE_IS_RECORDING()) Extrae_leave(region);
}

/* The two ends are on different lines and must give one region, so it has no place in the source. */
EXTRAE_INLINE_ void extrae_enter_named_(const char* name) {
  if (EXTRAE_IS_RECORDING()) Extrae_enter(Extrae_define_region(name, "", 0));
}

EXTRAE_INLINE_ void extrae_leave_named_(const char* name) {
  if (EXTRAE_IS_RECORDING()) Extrae_leave(Extrae_define_region(name, "", 0));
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
  explicit extrae_foreign_scope_(extrae_region_t region) : entered_(extrae_enter_scope_(region)) {}
  extrae_foreign_scope_(const char* name, const char* file, int line)
      : entered_(EXTRAE_IS_RECORDING() ? extrae_enter_scope_(extrae_region_at_(name, file, line)) : 0) {}
  ~extrae_foreign_scope_() {
    if (entered_ != 0) Extrae_leave(entered_);
  }
  extrae_foreign_scope_(const extrae_foreign_scope_&) = delete;
  extrae_foreign_scope_& operator=(const extrae_foreign_scope_&) = delete;

 private:
  extrae_region_t entered_;
};
#endif

#endif
