/* What the macros of C and C++ share. Names that end in an underscore are not for programs to use. */
#ifndef EXTRAE_SDK_DETAIL_SITES_H
#define EXTRAE_SDK_DETAIL_SITES_H

#include "../extrae.h"
#include "scopes.h"

#define EXTRAE_JOIN_NOW_(left, right) left##right
#define EXTRAE_JOIN_(left, right) EXTRAE_JOIN_NOW_(left, right)
/* __COUNTER__ would name the static variables of one inline function differently in each file. */
#define EXTRAE_UNIQUE_(prefix) EXTRAE_JOIN_(prefix, __LINE__)

/* Keeps a variable that is only traced from being reported as unused. */
#define EXTRAE_IGNORE_(expression) ((void)(0 ? ((void)(expression), 0) : 0))

#ifdef EXTRAE_DISABLE

#define EXTRAE_IS_RECORDING() 0
#define EXTRAE_MARK(text) EXTRAE_IGNORE_(text)
#define EXTRAE_EVENT(type, value) (EXTRAE_IGNORE_(type), EXTRAE_IGNORE_(value))
#define EXTRAE_SEND(partner, tag, size, id) (EXTRAE_EVENT(partner, tag), EXTRAE_EVENT(size, id))
#define EXTRAE_RECEIVE(partner, tag, size, id) EXTRAE_SEND(partner, tag, size, id)

#else

#define EXTRAE_IS_RECORDING() (__atomic_load_n(Extrae_gate, __ATOMIC_RELAXED) != EXTRAE_GATE_CLOSED)
#define EXTRAE_IF_RECORDING_(call) (EXTRAE_IS_RECORDING() ? call : (void)0)

#ifdef __cplusplus
#define EXTRAE_MARK(text) EXTRAE_IF_RECORDING_(::extrae::mark(text))
#else
#define EXTRAE_MARK(text) EXTRAE_IF_RECORDING_(Extrae_mark(text))
#endif
#define EXTRAE_EVENT(type, value) EXTRAE_IF_RECORDING_(Extrae_event(type, value))
#define EXTRAE_SEND(partner, tag, size, id) EXTRAE_IF_RECORDING_(Extrae_send(partner, tag, size, id))
#define EXTRAE_RECEIVE(partner, tag, size, id) EXTRAE_IF_RECORDING_(Extrae_receive(partner, tag, size, id))

#endif

/* One use of a macro. Threads that race to define it get the same number, so relaxed accesses do. */
typedef struct extrae_site {
  const char* name;
  const char* file;
  unsigned line;
  uint32_t number; /* 0 until it is defined */
} extrae_site_t;

#ifndef EXTRAE_DISABLE

EXTRAE_INLINE_ uint32_t extrae_remember_(extrae_site_t* site, uint32_t number) {
  __atomic_store_n(&site->number, number, __ATOMIC_RELAXED);
  return number;
}

EXTRAE_INLINE_ extrae_region_t extrae_region_of_(extrae_site_t* site) {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return known != 0 ? known
                    : extrae_remember_(site, Extrae_define_region(site->name, site->file, site->line));
}

EXTRAE_INLINE_ extrae_type_t extrae_counter_of_(extrae_site_t* site) {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return known != 0 ? known : extrae_remember_(site, Extrae_define_counter(site->name, ""));
}

/* The region if it was entered, or else 0. */
EXTRAE_INLINE_ extrae_region_t extrae_enter_scope_(extrae_region_t region) {
  return Extrae_enter(region) != 0 ? region : 0;
}

#endif
#endif
