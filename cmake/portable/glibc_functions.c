// The functions of glibc that Debian's static libraries call and musl lacks. scripts/portable.sh adds them to
// those libraries.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-use-internal-linkage): they stand in for glibc's.

int __vfprintf_chk(FILE* file, int level, const char* format, va_list arguments) {
  (void)level;
  return vfprintf(file, format, arguments);
}

int __fprintf_chk(FILE* file, int level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = __vfprintf_chk(file, level, format, arguments);
  va_end(arguments);
  return length;
}

int __vsnprintf_chk(char* text, size_t size, int level, size_t capacity, const char* format,
                    va_list arguments) {
  (void)level;
  if (size > capacity) abort();
  return vsnprintf(text, size, format, arguments);
}

int __snprintf_chk(char* text, size_t size, int level, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = __vsnprintf_chk(text, size, level, capacity, format, arguments);
  va_end(arguments);
  return length;
}

off_t lseek64(int descriptor, off_t offset, int whence) { return lseek(descriptor, offset, whence); }

// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-use-internal-linkage)
