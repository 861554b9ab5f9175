/* Gives attributes through every macro. It is compiled as C and as C++, and prints how many arguments were
 * evaluated. */
#include <extrae/macros.h>
#include <stdint.h>
#include <stdio.h>

enum color { RED = 3 };
struct Flags {
  unsigned low : 3;
};

static int evaluated = 0;
static int next(void) { return ++evaluated; }

/* NOLINTBEGIN(readability-function-cognitive-complexity) */
static void every_macro(const char* text) {
  EXTRAE_FUNCTION("n", next());
  {
    EXTRAE_SCOPE("scope", "n", next(), "text", text);
    EXTRAE_SCOPE_DYNAMIC(text, "n", next());
    EXTRAE_ATTRIBUTE("n", -1, "more", next());
  }
  EXTRAE_BEGIN(pair, "pair", "n", next());
  EXTRAE_END(pair);
  EXTRAE_BEGIN_IN(grouped, "io", "grouped", "n", next());
  EXTRAE_END(grouped);
  EXTRAE_MARK(text, "n", next());
}

static void every_type(void) {
  const struct Flags flags = {5};
  char buffer[8] = "abc";
  const char* none = NULL;
  const enum color color = RED;
  volatile short changing = -2;
  EXTRAE_SCOPE("types", "least", INT64_MIN, "most", INT64_MAX, "beyond", UINT64_MAX, "size", sizeof buffer,
               "bits", flags.low, "enum", color, "volatile", changing, "float", 0.5F, "long", 0.25L, "buffer",
               buffer, "empty", "", "null", none);
}

static void in_what_is_not_recorded(void) {
  EXTRAE_SCOPE("outer");
  {
    EXTRAE_SCOPE_IN("off", "hidden", "n", next());
    EXTRAE_ATTRIBUTE("wrong", next());
    {
      EXTRAE_SCOPE("inner");
      EXTRAE_ATTRIBUTE("right", 1);
    }
    EXTRAE_ATTRIBUTE("wrong", next());
  }
  {
    EXTRAE_SCOPE("filtered");
    EXTRAE_ATTRIBUTE("wrong", next());
  }
  EXTRAE_ATTRIBUTE("right", 2);
}

static void around_a_pause(void) {
#ifndef EXTRAE_DISABLE
  EXTRAE_SCOPE("before");
  Extrae_shutdown();
  {
    EXTRAE_SCOPE("paused", "n", next());
    EXTRAE_ATTRIBUTE("wrong", next());
    Extrae_restart();
    EXTRAE_ATTRIBUTE("wrong", next());
  }
  EXTRAE_ATTRIBUTE("right", 3);
#endif
}
/* NOLINTEND(readability-function-cognitive-complexity) */

int main(void) {
  every_macro("dynamic");
  every_type();
  in_what_is_not_recorded();
  around_a_pause();
  printf("%d", evaluated);
  return 0;
}
