// The forms of the wrappers of I/O functions.
#pragma once

#include <fcntl.h>

#include <cstdarg>

#include "host/modules/io/calls.h"
#include "host/modules/support/interposer.h"

namespace extrae::modules::io {

// Always inlined, so that the return address is the program's.
template <typename Real, typename Describe>
[[gnu::always_inline]] inline auto trace(const Request& request, Real real, Describe describe) {
  const Begun begun = may_be_recording() ? begin_call(request, __builtin_return_address(0)) : Begun{};
  if (!begun.is_recorded) return real();
  const auto result = call_or_abandon(real, [begun] { end_call(begun, {}); });
  end_call(begun, describe(result));
  return result;
}

inline Outcome bytes(ssize_t count) { return {.transferred = std::max<ssize_t>(count, 0)}; }
inline auto bytes_in(const iovec* parts, int part_count) {
  return [=](ssize_t count) {
    Outcome outcome = bytes(count);
    if (count >= 0) outcome.parts = std::span(parts, part_count);
    return outcome;
  };
}
inline auto items_of(size_t size) {
  return [size](size_t count) { return Outcome{.transferred = count * size}; };
}
inline Outcome new_descriptor(int descriptor) { return {.opened_descriptor = descriptor}; }
inline Outcome new_stream(FILE* stream) { return {.opened_stream = stream}; }
inline Outcome nothing(int /*status*/) { return {}; }

// There is a further argument only for these flags. Headers before glibc 2.19 lack O_TMPFILE.
inline mode_t mode_among(va_list& rest, int flags) {
  constexpr int kTemporaryFile = 020000000;
  return (flags & (O_CREAT | kTemporaryFile)) != 0 ? va_arg(rest, mode_t) : 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses)

// `parameters` and `arguments` are in parentheses. The rest is the request.
#define EXTRAE_TRACE(result, name, parameters, arguments, describe, ...)                \
  EXTRAE_INTERPOSE(result, name, EXTRAE_UNPACK parameters) {                            \
    return trace({__VA_ARGS__}, [=] { return EXTRAE_NEXT(name) arguments; }, describe); \
  }

#define EXTRAE_BYTES(name, kind, parameters, arguments)                                             \
  EXTRAE_TRACE(ssize_t, name, parameters, arguments, bytes, .call = Call::kind, .descriptor = file, \
               .size = size)
#define EXTRAE_PARTS(name, kind, parameters, arguments)                                          \
  EXTRAE_TRACE(ssize_t, name, parameters, arguments, bytes_in(parts, count), .call = Call::kind, \
               .descriptor = file)
#define EXTRAE_NEWER_PARTS(name, kind)                                                                 \
  EXTRAE_INTERPOSE(ssize_t, name, int file, const iovec* parts, int count, off_t at, int flags) {      \
    auto* const real = EXTRAE_NEXT(name);                                                              \
    if (real == nullptr) {                                                                             \
      errno = ENOSYS;                                                                                  \
      return -1;                                                                                       \
    }                                                                                                  \
    return trace(                                                                                      \
        {.call = Call::kind, .descriptor = file}, [=] { return real(file, parts, count, at, flags); }, \
        bytes_in(parts, count));                                                                       \
  }
#define EXTRAE_ITEMS(name, kind, parameters, arguments)                                                   \
  EXTRAE_TRACE(size_t, name, parameters, arguments, items_of(size), .call = Call::kind, .stream = stream, \
               .size = size * count)
#define EXTRAE_ON_FILE(name, kind, parameters, arguments) \
  EXTRAE_TRACE(int, name, parameters, arguments, nothing, .call = Call::kind, .descriptor = file)
#define EXTRAE_ON_STREAM(name, kind) \
  EXTRAE_TRACE(int, name, (FILE * stream), (stream), nothing, .call = Call::kind, .stream = stream)
#define EXTRAE_FOPEN(name)                                                                  \
  EXTRAE_TRACE(FILE*, name, (const char* path, const char* mode), (path, mode), new_stream, \
               .call = Call::kFopen, .path = path)
#define EXTRAE_OPEN(name, parameters, arguments) \
  EXTRAE_TRACE(int, name, parameters, arguments, new_descriptor, .call = Call::kOpen, .path = path)
#define EXTRAE_VARIADIC_OPEN(name, parameters, arguments)                                                  \
  EXTRAE_INTERPOSE(int, name, EXTRAE_UNPACK parameters, ...) {                                             \
    va_list rest;                                                                                          \
    va_start(rest, flags);                                                                                 \
    const mode_t mode = mode_among(rest, flags);                                                           \
    va_end(rest);                                                                                          \
    return trace(                                                                                          \
        {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(name) arguments; }, new_descriptor); \
  }

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace extrae::modules::io
