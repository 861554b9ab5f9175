/* An event's description may be a printf format, or prose that has a % in it, and its arguments may be
 * missing. So it is never given to printf as it is, and no argument is written to or dereferenced. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "adapter.h"

enum { MOST_ARGUMENTS = 16, LONGEST_STRING = 255, SMALLEST_PAGE = 4096 };

typedef struct {
  int layout_size; /* of the %, the flags, the width and the precision */
  int size;
  char length; /* 0 if there is none; H stands for hh, and q for ll */
  char letter; /* 0 if it is not accepted */
} conversion_t;

static const char* skip(const char* text, const char* characters, size_t most) {
  const size_t count = strspn(text, characters);
  return text + (count < most ? count : most);
}

/* A blank is not taken for a flag, since "100% sure" would then read a string. */
static conversion_t parse(const char* start) {
  const char* next = skip(skip(start + 1, "-+#0", 4), "0123456789", 3);
  if (*next == '.') next = skip(next + 1, "0123456789", 3);
  conversion_t conversion = {.layout_size = (int)(next - start)};
  if (*next != '\0' && strchr("hljztL", *next) != NULL) conversion.length = *next++;
  if ((conversion.length == 'h' || conversion.length == 'l') && *next == conversion.length)
    conversion.length = *next++ == 'h' ? 'H' : 'q';
  const char* letters = "diouxX";
  if (conversion.length == 0) letters = next == start + 1 ? "diouxXaAeEfFgGcps%" : "diouxXaAeEfFgGcps";
  if (conversion.length == 'l') letters = "diouxXaAeEfFgG";
  if (conversion.length == 'L') letters = "aAeEfFgG";
  if (*next != '\0' && strchr(letters, *next) != NULL) conversion.letter = *next++;
  conversion.size = (int)(next - start);
  return conversion;
}

int extrae_gasp_count_arguments(const char* format) {
  int count = 0;
  while ((format = strchr(format, '%')) != NULL) {
    const conversion_t conversion = parse(format);
    if (conversion.letter == 0) return -1;
    if (conversion.letter != '%' && ++count > MOST_ARGUMENTS) return -1;
    format += conversion.size;
  }
  return count;
}

/* Linux has only two widths of integer arguments, and the types of each are passed alike. */
static unsigned long long read_integer(conversion_t conversion, va_list* arguments) {
  const int is_signed = conversion.letter == 'd' || conversion.letter == 'i';
  unsigned long long value = 0;
  size_t bytes = sizeof(int);
  if (conversion.length == 'q' || conversion.length == 'j') {
    value = va_arg(*arguments, unsigned long long);
    bytes = sizeof(long long);
  } else if (conversion.length == 'l' || conversion.length == 'z' || conversion.length == 't') {
    value = va_arg(*arguments, unsigned long);
    bytes = sizeof(long);
  } else {
    value = va_arg(*arguments, unsigned);
    if (conversion.length != 0) bytes = conversion.length == 'h' ? sizeof(short) : 1;
  }
  const unsigned long long sign = 1ULL << (8 * bytes - 1);
  value &= sign | (sign - 1);
  return is_signed ? (value ^ sign) - sign : value;
}

/* The kernel copies it, so a bad address is an error rather than a crash. It stops between two parts. */
static const char* read_string(char* source, char copy[LONGEST_STRING + 1]) {
  const size_t in_page = SMALLEST_PAGE - (uintptr_t)source % SMALLEST_PAGE;
  const size_t first = in_page < LONGEST_STRING ? in_page : LONGEST_STRING;
  if (source == NULL) return "(null)";
  const struct iovec to = {copy, LONGEST_STRING};
  const struct iovec from[] = {{source, first}, {source + first, LONGEST_STRING - first}};
  const ssize_t size = process_vm_readv(getpid(), &to, 1, from, 2, 0);
  if (size <= 0) return "(unreadable)";
  copy[size] = '\0';
  return copy;
}

static void convert(char* text, size_t size, const char* start, conversion_t conversion, va_list* arguments) {
  const int is_integer = strchr("diouxX", conversion.letter) != NULL;
  const char* length = conversion.length == 'L' ? "L" : "";
  char format[20];
  snprintf(format, sizeof format, "%.*s%s%c", conversion.layout_size, start, is_integer ? "ll" : length,
           conversion.letter);
  char copy[LONGEST_STRING + 1];
  /* NOLINTBEGIN(bugprone-branch-clone): the types differ */
  if (is_integer) {
    snprintf(text, size, format, read_integer(conversion, arguments));
  } else if (conversion.letter == '%') {
    snprintf(text, size, "%%");
  } else if (conversion.letter == 's') {
    snprintf(text, size, format, read_string(va_arg(*arguments, char*), copy));
  } else if (conversion.letter == 'c') {
    snprintf(text, size, format, va_arg(*arguments, int));
  } else if (conversion.letter == 'p') {
    snprintf(text, size, format, va_arg(*arguments, void*));
  } else if (conversion.length == 'L') {
    snprintf(text, size, format, va_arg(*arguments, long double));
  } else {
    snprintf(text, size, format, va_arg(*arguments, double));
  }
  /* NOLINTEND(bugprone-branch-clone) */
}

void extrae_gasp_format(char* text, size_t size, const char* format, va_list* arguments) {
  size_t used = 0;
  while (*format != '\0' && used + 1 < size) {
    if (*format != '%') {
      text[used++] = *format++;
      continue;
    }
    const conversion_t conversion = parse(format);
    text[used] = '\0';
    convert(text + used, size - used, format, conversion, arguments);
    used += strlen(text + used);
    format += conversion.size;
  }
  text[used] = '\0';
}
