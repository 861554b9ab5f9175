/* The pairs of key and value among a macro's arguments. A `~` fills a place that may not be empty. */
#ifndef EXTRAE_SDK_DETAIL_PAIRS_H
#define EXTRAE_SDK_DETAIL_PAIRS_H

#define EXTRAE_FIRST_NOW_(first, ...) first
#define EXTRAE_FIRST_(...) EXTRAE_FIRST_NOW_(__VA_ARGS__, ~)
#define EXTRAE_SECOND_NOW_(first, second, ...) second
#define EXTRAE_SECOND_(...) EXTRAE_SECOND_NOW_(__VA_ARGS__, ~)

/* How many there are after a name, and with no name. */
#define EXTRAE_PICK_(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, \
                     _20, _21, _22, _23, _24, _25, count, ...)                                             \
  count
#define EXTRAE_PAIRS_AFTER_(...)                                                                          \
  EXTRAE_PICK_(__VA_ARGS__, 12, ODD, 11, ODD, 10, ODD, 9, ODD, 8, ODD, 7, ODD, 6, ODD, 5, ODD, 4, ODD, 3, \
               ODD, 2, ODD, 1, ODD, 0, ~)
#define EXTRAE_PAIRS_(...)                                                                                  \
  EXTRAE_PICK_(__VA_ARGS__, ODD, 12, ODD, 11, ODD, 10, ODD, 9, ODD, 8, ODD, 7, ODD, 6, ODD, 5, ODD, 4, ODD, \
               3, ODD, 2, ODD, 1, 0, ~)

/* The first of two macros if the count is 0, or else the second. */
#define EXTRAE_NONE_0_(none) ~, none
#define EXTRAE_BY_NOW_(count, none, some) EXTRAE_SECOND_(EXTRAE_NONE_##count##_(none), some)
#define EXTRAE_BY_(count, none, some) EXTRAE_BY_NOW_(count, none, some)

/* Where there is no name, one argument counts as no pair, and then it must be empty. */
#define EXTRAE_TAKES_PAIRS_OR_NOTHING_()
#define EXTRAE_TAKES_ANYTHING_(...)
#define EXTRAE_CHECK_PAIRS_(...) \
  EXTRAE_BY_(EXTRAE_PAIRS_(__VA_ARGS__), EXTRAE_TAKES_PAIRS_OR_NOTHING_, EXTRAE_TAKES_ANYTHING_)(__VA_ARGS__)

/* make(name, key, value) for each pair after the first argument. The names begin with `id`, and differ. */
#define EXTRAE_EACH_NOW_(count, make, id, ...) EXTRAE_EACH_##count##_(make, id, __VA_ARGS__, ~)
#define EXTRAE_EACH_(count, make, id, ...) EXTRAE_EACH_NOW_(count, make, id, __VA_ARGS__)
#define EXTRAE_EACH_ODD_(...) \
  _Pragma("GCC error \"each key needs a value, and a value with a comma needs parentheses\"")
#define EXTRAE_EACH_0_(...)
#define EXTRAE_EACH_1_(make, id, skipped, key, value, ...) make(id##_1_, key, value)
#define EXTRAE_EACH_2_(make, id, skipped, key, value, ...) \
  make(id##_2_, key, value) EXTRAE_EACH_1_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_3_(make, id, skipped, key, value, ...) \
  make(id##_3_, key, value) EXTRAE_EACH_2_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_4_(make, id, skipped, key, value, ...) \
  make(id##_4_, key, value) EXTRAE_EACH_3_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_5_(make, id, skipped, key, value, ...) \
  make(id##_5_, key, value) EXTRAE_EACH_4_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_6_(make, id, skipped, key, value, ...) \
  make(id##_6_, key, value) EXTRAE_EACH_5_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_7_(make, id, skipped, key, value, ...) \
  make(id##_7_, key, value) EXTRAE_EACH_6_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_8_(make, id, skipped, key, value, ...) \
  make(id##_8_, key, value) EXTRAE_EACH_7_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_9_(make, id, skipped, key, value, ...) \
  make(id##_9_, key, value) EXTRAE_EACH_8_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_10_(make, id, skipped, key, value, ...) \
  make(id##_10_, key, value) EXTRAE_EACH_9_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_11_(make, id, skipped, key, value, ...) \
  make(id##_11_, key, value) EXTRAE_EACH_10_(make, id, ~, __VA_ARGS__)
#define EXTRAE_EACH_12_(make, id, skipped, key, value, ...) \
  make(id##_12_, key, value) EXTRAE_EACH_11_(make, id, ~, __VA_ARGS__)

#endif
