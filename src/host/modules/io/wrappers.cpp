// The I/O functions, with the names that large-file and fortified builds give them.
#include <fcntl.h>

#include <cstdarg>

#include "host/modules/io/calls.h"
#include "host/modules/support/interposer.h"

namespace extrae::modules::io {
namespace {

// Always inlined, so that the return address is the program's.
template <typename Real, typename Describe>
[[gnu::always_inline]] inline auto trace(const Request& request, Real real, Describe describe) {
  const Begun begun = may_be_recording() ? begin_call(request, __builtin_return_address(0)) : Begun{};
  if (!begun.is_recorded) return real();
  const auto result = call_or_abandon(real, [begun] { end_call(begun, {}); });
  end_call(begun, describe(result));
  return result;
}

Outcome bytes(ssize_t count) { return {.transferred = std::max<ssize_t>(count, 0)}; }
auto bytes_in(const iovec* parts, int part_count) {
  return [=](ssize_t count) {
    Outcome outcome = bytes(count);
    if (count >= 0) outcome.parts = std::span(parts, part_count);
    return outcome;
  };
}
auto items_of(size_t size) {
  return [size](size_t count) { return Outcome{.transferred = count * size}; };
}
Outcome new_descriptor(int descriptor) { return {.opened_descriptor = descriptor}; }
Outcome new_stream(FILE* stream) { return {.opened_stream = stream}; }
Outcome nothing(int /*status*/) { return {}; }

// There is a further argument only for these flags.
mode_t mode_among(va_list& rest, int flags) {
  return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
}

}  // namespace

// The names and signatures are glibc's.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl50-cpp,modernize-avoid-variadic-functions)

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

// clang-format off
EXTRAE_BYTES(read, kRead, (int file, void* data, size_t size), (file, data, size))
EXTRAE_BYTES(__read_chk, kRead, (int file, void* data, size_t size, size_t room), (file, data, size, room))
EXTRAE_BYTES(pread, kPread, (int file, void* data, size_t size, off_t at), (file, data, size, at))
EXTRAE_BYTES(pread64, kPread, (int file, void* data, size_t size, off64_t at), (file, data, size, at))
EXTRAE_BYTES(__pread_chk, kPread, (int file, void* data, size_t size, off_t at, size_t room),
             (file, data, size, at, room))
EXTRAE_BYTES(__pread64_chk, kPread, (int file, void* data, size_t size, off64_t at, size_t room),
             (file, data, size, at, room))
EXTRAE_BYTES(write, kWrite, (int file, const void* data, size_t size), (file, data, size))
EXTRAE_BYTES(pwrite, kPwrite, (int file, const void* data, size_t size, off_t at), (file, data, size, at))
EXTRAE_BYTES(pwrite64, kPwrite, (int file, const void* data, size_t size, off64_t at), (file, data, size, at))

EXTRAE_PARTS(readv, kReadv, (int file, const iovec* parts, int count), (file, parts, count))
EXTRAE_PARTS(preadv, kPreadv, (int file, const iovec* parts, int count, off_t at), (file, parts, count, at))
EXTRAE_PARTS(preadv64, kPreadv, (int file, const iovec* parts, int count, off64_t at),
             (file, parts, count, at))
EXTRAE_PARTS(preadv2, kPreadv, (int file, const iovec* parts, int count, off_t at, int flags),
             (file, parts, count, at, flags))
EXTRAE_PARTS(preadv64v2, kPreadv, (int file, const iovec* parts, int count, off64_t at, int flags),
             (file, parts, count, at, flags))
EXTRAE_PARTS(writev, kWritev, (int file, const iovec* parts, int count), (file, parts, count))
EXTRAE_PARTS(pwritev, kPwritev, (int file, const iovec* parts, int count, off_t at), (file, parts, count, at))
EXTRAE_PARTS(pwritev64, kPwritev, (int file, const iovec* parts, int count, off64_t at),
             (file, parts, count, at))
EXTRAE_PARTS(pwritev2, kPwritev, (int file, const iovec* parts, int count, off_t at, int flags),
             (file, parts, count, at, flags))
EXTRAE_PARTS(pwritev64v2, kPwritev, (int file, const iovec* parts, int count, off64_t at, int flags),
             (file, parts, count, at, flags))

EXTRAE_ITEMS(fread, kFread, (void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))
EXTRAE_ITEMS(fread_unlocked, kFread, (void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))
EXTRAE_ITEMS(__fread_chk, kFread, (void* data, size_t room, size_t size, size_t count, FILE* stream),
             (data, room, size, count, stream))
EXTRAE_ITEMS(__fread_unlocked_chk, kFread, (void* data, size_t room, size_t size, size_t count, FILE* stream),
             (data, room, size, count, stream))
EXTRAE_ITEMS(fwrite, kFwrite, (const void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))
EXTRAE_ITEMS(fwrite_unlocked, kFwrite, (const void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))

EXTRAE_VARIADIC_OPEN(open, (const char* path, int flags), (path, flags, mode))
EXTRAE_VARIADIC_OPEN(open64, (const char* path, int flags), (path, flags, mode))
EXTRAE_VARIADIC_OPEN(openat, (int directory, const char* path, int flags), (directory, path, flags, mode))
EXTRAE_VARIADIC_OPEN(openat64, (int directory, const char* path, int flags), (directory, path, flags, mode))
EXTRAE_OPEN(__open_2, (const char* path, int flags), (path, flags))
EXTRAE_OPEN(__open64_2, (const char* path, int flags), (path, flags))
EXTRAE_OPEN(__openat_2, (int directory, const char* path, int flags), (directory, path, flags))
EXTRAE_OPEN(__openat64_2, (int directory, const char* path, int flags), (directory, path, flags))
EXTRAE_OPEN(creat, (const char* path, mode_t mode), (path, mode))
EXTRAE_OPEN(creat64, (const char* path, mode_t mode), (path, mode))
EXTRAE_FOPEN(fopen)
EXTRAE_FOPEN(fopen64)

EXTRAE_ON_FILE(close, kClose, (int file), (file))
EXTRAE_ON_FILE(fsync, kFsync, (int file), (file))
EXTRAE_ON_FILE(fdatasync, kFdatasync, (int file), (file))
EXTRAE_ON_FILE(syncfs, kSyncfs, (int file), (file))
EXTRAE_ON_FILE(sync_file_range, kSyncFileRange, (int file, off64_t at, off64_t size, unsigned flags),
               (file, at, size, flags))
EXTRAE_ON_STREAM(fclose, kFclose)
EXTRAE_ON_STREAM(fflush, kFflush)
EXTRAE_ON_STREAM(fflush_unlocked, kFflush)
EXTRAE_TRACE(int, msync, (void* address, size_t size, int flags), (address, size, flags), nothing,
             .call = Call::kMsync)
// clang-format on

EXTRAE_INTERPOSE(int, ioctl, int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return trace(
      {.call = Call::kIoctl, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(ioctl)(descriptor, request, argument); }, nothing);
}

EXTRAE_INTERPOSE(void, sync) {
  const auto real = [] {
    EXTRAE_NEXT(sync)();
    return 0;
  };
  trace({.call = Call::kSync}, real, nothing);
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl50-cpp,modernize-avoid-variadic-functions)

}  // namespace extrae::modules::io
