/* An attribute from each type of value. All take the same arguments, so that C can pick one by the type. */
#ifndef EXTRAE_SDK_DETAIL_VALUES_H
#define EXTRAE_SDK_DETAIL_VALUES_H

#include <stddef.h>
#include <stdint.h>

#include "../attributes.h"
#include "scopes.h"

#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 extrae_widest_t_;
__extension__ typedef unsigned __int128 extrae_widest_unsigned_t_;
#else
typedef int64_t extrae_widest_t_;
typedef uint64_t extrae_widest_unsigned_t_;
#endif

/* The room for an integer that does not fit, which is recorded as its text. */
#define EXTRAE_DIGITS_ 40

EXTRAE_INLINE_ extrae_attribute_t extrae_integer_(extrae_key_t key, int64_t value, char* digits) {
  const extrae_attribute_t attribute = {key, EXTRAE_INTEGER, {value}, 0};
  (void)digits;
  return attribute;
}

EXTRAE_INLINE_ extrae_attribute_t extrae_real_(extrae_key_t key, double value, char* digits) {
  extrae_attribute_t attribute = {key, EXTRAE_REAL, {0}, 0};
  (void)digits;
  attribute.value.real = value;
  return attribute;
}

EXTRAE_INLINE_ extrae_attribute_t extrae_long_real_(extrae_key_t key, long double value, char* digits) {
  return extrae_real_(key, EXTRAE_CAST_(double, value), digits);
}

EXTRAE_INLINE_ extrae_attribute_t extrae_sized_text_(extrae_key_t key, const char* text, size_t size) {
  extrae_attribute_t attribute = {key, EXTRAE_TEXT, {0}, size};
  attribute.value.text = text;
  return attribute;
}

EXTRAE_INLINE_ extrae_attribute_t extrae_text_(extrae_key_t key, const char* text, char* digits) {
  (void)digits;
  return extrae_sized_text_(key, text, text ? __builtin_strlen(text) : 0);
}

/* Returns where they begin. They end with the room. */
EXTRAE_INLINE_ char* extrae_spell_(extrae_widest_unsigned_t_ number, char* digits) {
  char* first = digits + EXTRAE_DIGITS_;
  uint64_t rest = 0;
  for (; number > UINT64_MAX; number /= 10) *--first = "0123456789"[EXTRAE_CAST_(size_t, number % 10)];
  for (rest = EXTRAE_CAST_(uint64_t, number); rest != 0; rest /= 10) *--first = "0123456789"[rest % 10];
  return first;
}

EXTRAE_INLINE_ extrae_attribute_t extrae_spelt_(extrae_key_t key, const char* first, const char* digits) {
  return extrae_sized_text_(key, first, EXTRAE_CAST_(size_t, digits + EXTRAE_DIGITS_ - first));
}

EXTRAE_INLINE_ extrae_attribute_t extrae_widest_unsigned_(extrae_key_t key, extrae_widest_unsigned_t_ value,
                                                          char* digits) {
  if (value <= INT64_MAX) return extrae_integer_(key, EXTRAE_CAST_(int64_t, value), digits);
  return extrae_spelt_(key, extrae_spell_(value, digits), digits);
}

EXTRAE_INLINE_ extrae_attribute_t extrae_unsigned_(extrae_key_t key, uint64_t value, char* digits) {
  if (EXTRAE_LIKELY_(value <= INT64_MAX)) return extrae_integer_(key, EXTRAE_CAST_(int64_t, value), digits);
  return extrae_spelt_(key, extrae_spell_(value, digits), digits);
}

EXTRAE_INLINE_ extrae_attribute_t extrae_widest_(extrae_key_t key, extrae_widest_t_ value, char* digits) {
  const extrae_widest_unsigned_t_ bits = EXTRAE_CAST_(extrae_widest_unsigned_t_, value);
  char* first = digits;
  if (value >= 0) return extrae_widest_unsigned_(key, bits, digits);
  if (value >= INT64_MIN) return extrae_integer_(key, EXTRAE_CAST_(int64_t, value), digits);
  first = extrae_spell_(0 - bits, digits) - 1;
  *first = '-';
  return extrae_spelt_(key, first, digits);
}

#endif
