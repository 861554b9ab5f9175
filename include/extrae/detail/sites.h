/* What the macros of C and C++ share. Names that end in an underscore are not for programs to use. */
#ifndef EXTRAE_SDK_DETAIL_SITES_H
#define EXTRAE_SDK_DETAIL_SITES_H

#include "../extrae.h"
#include "pairs.h"
#include "scopes.h"
#include "values.h"

#define EXTRAE_JOIN_NOW_(left, right) left##right
#define EXTRAE_JOIN_(left, right) EXTRAE_JOIN_NOW_(left, right)
/* __COUNTER__ would name the static variables of one inline function differently in each file. */
#define EXTRAE_UNIQUE_(prefix) EXTRAE_JOIN_(prefix, __LINE__)

/* Keeps a variable that is only traced from being reported as unused. */
#define EXTRAE_IGNORE_(expression) ((void)(0 ? ((void)(expression), 0) : 0))

#ifdef EXTRAE_DISABLE

#define EXTRAE_IS_RECORDING() 0
#define EXTRAE_EVENT(type, value) (EXTRAE_IGNORE_(type), EXTRAE_IGNORE_(value))
#define EXTRAE_SEND(partner, tag, size, id) (EXTRAE_EVENT(partner, tag), EXTRAE_EVENT(size, id))
#define EXTRAE_RECEIVE(partner, tag, size, id) EXTRAE_SEND(partner, tag, size, id)

#else

#define EXTRAE_IS_RECORDING() EXTRAE_IS_OPEN_(Extrae_gate)
#define EXTRAE_IF_RECORDING_(call) (EXTRAE_IS_RECORDING() ? call : (void)0)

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

typedef struct extrae_category_site_ {
  const char* name;
  const uint32_t* gate; /* null until it is defined */
} extrae_category_site_t_;

typedef struct extrae_handle_ {
  extrae_region_t region;
  extrae_scope_t scope;
} extrae_handle_t_;

EXTRAE_INLINE_ uint32_t extrae_remember_(extrae_site_t* site, uint32_t number) {
  __atomic_store_n(&site->number, number, __ATOMIC_RELAXED);
  return number;
}

EXTRAE_INLINE_ extrae_region_t extrae_region_of_(extrae_site_t* site) {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return EXTRAE_LIKELY_(known != 0)
             ? known
             : extrae_remember_(site, Extrae_define_region(site->name, site->file, site->line));
}

EXTRAE_INLINE_ extrae_type_t extrae_counter_of_(extrae_site_t* site) {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return EXTRAE_LIKELY_(known != 0) ? known : extrae_remember_(site, Extrae_define_counter(site->name, ""));
}

EXTRAE_INLINE_ extrae_key_t extrae_key_of_(extrae_site_t* site) {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return EXTRAE_LIKELY_(known != 0) ? known : extrae_remember_(site, Extrae_define_key(site->name));
}

EXTRAE_INLINE_ extrae_region_t extrae_region_in_(const extrae_category_site_t_* category,
                                                 extrae_site_t* site) {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return EXTRAE_LIKELY_(known != 0)
             ? known
             : extrae_remember_(site,
                                Extrae_define_region_in(category->name, site->name, site->file, site->line));
}

EXTRAE_INLINE_ int extrae_category_is_on_(extrae_category_site_t_* category) {
  const uint32_t* gate = __atomic_load_n(&category->gate, __ATOMIC_ACQUIRE);
  if (!EXTRAE_LIKELY_(gate != EXTRAE_NULL_)) {
    gate = Extrae_category_gate(category->name);
    __atomic_store_n(&category->gate, gate, __ATOMIC_RELEASE); /* after the runtime has set the gate */
  }
  return EXTRAE_IS_OPEN_(gate);
}

EXTRAE_INLINE_ extrae_handle_t_ extrae_handle_of_(extrae_region_t region, extrae_scope_t scope) {
  const extrae_handle_t_ handle = {region, scope};
  return handle;
}

EXTRAE_INLINE_ extrae_handle_t_ extrae_skip_scope_(void) {
  return extrae_handle_of_(0, extrae_skip_(&Extrae_innermost_call_));
}

/* The compiler knows the count, and mostly the type. */
EXTRAE_ALWAYS_INLINE_ extrae_handle_t_ extrae_begin_scope_(extrae_region_t region,
                                                           const extrae_attribute_t* attributes,
                                                           unsigned count) {
  extrae_scope_t scope = 0;
  if (count == 0) {
    scope = Extrae_begin_scope(region);
  } else if (count == 1 && attributes->type == EXTRAE_INTEGER) {
    scope = Extrae_begin_scope_with_integer(region, attributes->key, attributes->value.integer);
  } else if (count == 1 && attributes->type == EXTRAE_TEXT) {
    scope = Extrae_begin_scope_with_text(region, attributes->key, attributes->value.text, attributes->size);
  } else {
    scope = Extrae_begin_scope_with(region, attributes, count);
  }
  return EXTRAE_LIKELY_(scope != 0) ? extrae_handle_of_(region, scope) : extrae_skip_scope_();
}

/* While tracing is off this is one test. */
#define EXTRAE_BEGIN_IF_(is_on, begin) \
  (!EXTRAE_IS_STARTED_() ? extrae_handle_of_(0, 0) : (is_on) ? (begin) : extrae_skip_scope_())

EXTRAE_ALWAYS_INLINE_ void extrae_end_scope_(extrae_handle_t_* handle) {
  if (handle->scope == 0) return;
  if (handle->region != 0) {
    Extrae_end_scope(handle->region, handle->scope);
  } else {
    extrae_end_skipped_(&Extrae_innermost_call_, handle->scope);
  }
  handle->scope = 0;
}

EXTRAE_INLINE_ int extrae_takes_attributes_(void) {
  return EXTRAE_IS_OPEN_(Extrae_gate) && Extrae_innermost_call_ != EXTRAE_SKIPPED_;
}

EXTRAE_ALWAYS_INLINE_ void extrae_add_attributes_(const extrae_attribute_t* attributes, unsigned count) {
  if (count == 1 && attributes->type == EXTRAE_INTEGER) {
    Extrae_integer_attribute(attributes->key, attributes->value.integer);
  } else {
    Extrae_attributes_at(EXTRAE_NULL_, attributes, count);
  }
}

#endif
