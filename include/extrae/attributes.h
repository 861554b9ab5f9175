/* Attributes, spans and categories: which call it was, which request it ran for, and whether to record it.
 *
 * The rules at the top of tracer.h hold here too.
 */
#ifndef EXTRAE_SDK_ATTRIBUTES_H
#define EXTRAE_SDK_ATTRIBUTES_H

#include <stddef.h>
#include <stdint.h>

#include "tracer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Attributes: values that are stored with one call of a region, with a span or with a mark ---- */

typedef uint32_t extrae_key_t; /* never 0 */

/* The same name gives the same key, and then takes no lock. A process has room for 4,000. */
EXTRAE_API extrae_key_t Extrae_define_key(const char* name);

typedef enum extrae_value_type { EXTRAE_INTEGER = 0, EXTRAE_REAL = 1, EXTRAE_TEXT = 2 } extrae_value_type_t;

typedef struct extrae_attribute {
  extrae_key_t key;
  extrae_value_type_t type;
  union {
    int64_t integer;
    double real;
    const char* text; /* it needs no NUL */
  } value;
  size_t size; /* of a text, in bytes */
} extrae_attribute_t;

/* The calls from here to the categories are signal-safe. A key that is given again replaces its value. */

/* For the innermost open region of the calling thread, or for the span that it works for if that is nearer.
 */
EXTRAE_API EXTRAE_HOT_ void Extrae_integer_attribute(extrae_key_t key, int64_t value);
EXTRAE_API EXTRAE_HOT_ void Extrae_real_attribute(extrae_key_t key, double value);
EXTRAE_API EXTRAE_HOT_ void Extrae_text_attribute(extrae_key_t key, const char* text);
/* For that of a place. After Extrae_span_at with the same place, they are for that whole region. */
EXTRAE_API void Extrae_attributes_at(const extrae_place_t* place, const extrae_attribute_t* attributes,
                                     unsigned count);

EXTRAE_API EXTRAE_HOT_ extrae_scope_t Extrae_begin_scope_with(extrae_region_t region,
                                                              const extrae_attribute_t* attributes,
                                                              unsigned count);
/* The same for one value, and a little faster. */
EXTRAE_API EXTRAE_HOT_ extrae_scope_t Extrae_begin_scope_with_integer(extrae_region_t region,
                                                                      extrae_key_t key, int64_t value);
EXTRAE_API EXTRAE_HOT_ extrae_scope_t Extrae_begin_scope_with_text(extrae_region_t region, extrae_key_t key,
                                                                   const char* text, size_t size);
/* For an open scope of the calling thread, which need not be the innermost. */
EXTRAE_API EXTRAE_HOT_ void Extrae_scope_attributes(extrae_region_t region, extrae_scope_t scope,
                                                    const extrae_attribute_t* attributes, unsigned count);
/* For a scope that was not recorded: until Extrae_end_scope gets the result, with any region, what would be
 * its attributes are dropped, and do not go to the region around it. The macros do this themselves. */
EXTRAE_API extrae_scope_t Extrae_skip_scope(void);
/* A null place is the calling thread, now. */
EXTRAE_API void Extrae_mark_with(const extrae_place_t* place, const char* text,
                                 const extrae_attribute_t* attributes, unsigned count);

/* ---- Spans: calls that overlap freely and end on any thread, such as requests ---- */

typedef uint64_t extrae_span_t; /* 0 if nothing was recorded; the calls below then record nothing */

/* `parent` is the span that this one is a part of: usually Extrae_current_span(), or else 0. */
EXTRAE_API extrae_span_t Extrae_begin_span(extrae_region_t region, extrae_span_t parent,
                                           const extrae_attribute_t* attributes, unsigned count);
EXTRAE_API void Extrae_span_attributes(extrae_span_t span, const extrae_attribute_t* attributes,
                                       unsigned count);
/* Call it once. It is recorded even during a pause. */
EXTRAE_API void Extrae_end_span(extrae_span_t span);

/* A stretch of one thread's time that belongs to a span, with the regions in it. It nests like a region. */
typedef struct extrae_work {
  extrae_span_t span;
  extrae_span_t outer;
  extrae_scope_t scope; /* not for programs */
} extrae_work_t;

/* Any number of threads may work for a span, also at once. The first is not signal-safe. */
EXTRAE_API extrae_work_t Extrae_enter_span(extrae_span_t span);
EXTRAE_API void Extrae_leave_span(extrae_work_t work);
/* The span that the calling thread works for, or 0. */
EXTRAE_API extrae_span_t Extrae_current_span(void);

/* ---- Categories: groups of regions that are switched on and off together ---- */

/* A null or empty category is none. A process has room for 1,000. */
EXTRAE_API extrae_region_t Extrae_define_region_in(const char* category, const char* name, const char* file,
                                                   unsigned line);
/* For all threads, and over EXTRAE_CATEGORIES. A region that is open meanwhile still gets its end. */
EXTRAE_API void Extrae_enable(const char* category, int is_enabled);
/* Like Extrae_gate, but also closed while the category is off. It lasts as long as the process. */
EXTRAE_API const uint32_t* Extrae_category_gate(const char* category);

#ifdef __cplusplus
}
#endif

#endif
