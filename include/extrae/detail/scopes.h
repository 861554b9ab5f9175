/* Scopes that are not recorded. The thread notes them, so that their attributes do not go to the region
 * around them. It is done inline, since a call would be several times the cost of a scope while tracing is
 * off. */
#ifndef EXTRAE_SDK_DETAIL_SCOPES_H
#define EXTRAE_SDK_DETAIL_SCOPES_H

#include <stdint.h>

#include "../tracer.h"

/* In the lower half of a scope, in place of a call's id, which has its top bit set. */
#define EXTRAE_SKIPPED_ 0x40000000U
#define EXTRAE_IS_RECORDED_(scope) (((scope) & 0x80000000U) != 0)

#define EXTRAE_IS_OPEN_(gate) (__atomic_load_n(gate, __ATOMIC_RELAXED) != EXTRAE_GATE_CLOSED)
/* The word after the gate is closed while tracing is off, but not in a pause. */
#define EXTRAE_IS_STARTED_() EXTRAE_IS_OPEN_(Extrae_gate + 1)

#ifdef __cplusplus
#define EXTRAE_CAST_(type, value) static_cast<type>(value)
#define EXTRAE_NULL_ nullptr
/* The linkage lets C++'s inline functions use them. */
#define EXTRAE_INLINE_ inline
extern "C" {
#else
#define EXTRAE_CAST_(type, value) ((type)(value))
#define EXTRAE_NULL_ 0
#define EXTRAE_INLINE_ static inline
#endif

#define EXTRAE_ALWAYS_INLINE_ __attribute__((always_inline)) EXTRAE_INLINE_
#define EXTRAE_LIKELY_(condition) (__builtin_expect((condition) ? 1 : 0, 1) != 0)

EXTRAE_API extern __thread uint32_t Extrae_innermost_call_;

#ifdef __cplusplus
}
#endif

EXTRAE_INLINE_ extrae_scope_t extrae_skip_(uint32_t* innermost) {
  const extrae_scope_t outer = *innermost;
  *innermost = EXTRAE_SKIPPED_;
  return outer << 32 | EXTRAE_SKIPPED_;
}

/* It may end out of turn, or on another thread. A scope that began inside it must then not bring it back. */
EXTRAE_INLINE_ void extrae_end_skipped_(uint32_t* innermost, extrae_scope_t scope) {
  *innermost = *innermost == EXTRAE_SKIPPED_ ? EXTRAE_CAST_(uint32_t, scope >> 32) : 0;
}

#endif
