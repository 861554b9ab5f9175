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

EXTRAE_INTERPOSE(ssize_t, read, int descriptor, void* data, size_t size) {
  return trace(
      {.call = Call::kRead, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(read)(descriptor, data, size); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, __read_chk, int descriptor, void* data, size_t size, size_t room) {
  return trace(
      {.call = Call::kRead, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(__read_chk)(descriptor, data, size, room); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, write, int descriptor, const void* data, size_t size) {
  return trace(
      {.call = Call::kWrite, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(write)(descriptor, data, size); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, pread, int descriptor, void* data, size_t size, off_t offset) {
  return trace(
      {.call = Call::kPread, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(pread)(descriptor, data, size, offset); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, __pread_chk, int descriptor, void* data, size_t size, off_t offset, size_t room) {
  return trace(
      {.call = Call::kPread, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(__pread_chk)(descriptor, data, size, offset, room); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, pwrite, int descriptor, const void* data, size_t size, off_t offset) {
  return trace(
      {.call = Call::kPwrite, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(pwrite)(descriptor, data, size, offset); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, pread64, int descriptor, void* data, size_t size, off64_t offset) {
  return trace(
      {.call = Call::kPread, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(pread64)(descriptor, data, size, offset); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, __pread64_chk, int descriptor, void* data, size_t size, off64_t offset,
                 size_t room) {
  return trace(
      {.call = Call::kPread, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(__pread64_chk)(descriptor, data, size, offset, room); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, pwrite64, int descriptor, const void* data, size_t size, off64_t offset) {
  return trace(
      {.call = Call::kPwrite, .descriptor = descriptor, .size = size},
      [=] { return EXTRAE_NEXT(pwrite64)(descriptor, data, size, offset); }, bytes);
}

EXTRAE_INTERPOSE(ssize_t, readv, int descriptor, const iovec* parts, int count) {
  return trace(
      {.call = Call::kReadv, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(readv)(descriptor, parts, count); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, preadv, int descriptor, const iovec* parts, int count, off_t offset) {
  return trace(
      {.call = Call::kPreadv, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(preadv)(descriptor, parts, count, offset); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, preadv64, int descriptor, const iovec* parts, int count, off64_t offset) {
  return trace(
      {.call = Call::kPreadv, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(preadv64)(descriptor, parts, count, offset); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, preadv2, int descriptor, const iovec* parts, int count, off_t offset, int flags) {
  return trace(
      {.call = Call::kPreadv, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(preadv2)(descriptor, parts, count, offset, flags); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, preadv64v2, int descriptor, const iovec* parts, int count, off64_t offset,
                 int flags) {
  return trace(
      {.call = Call::kPreadv, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(preadv64v2)(descriptor, parts, count, offset, flags); },
      bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, writev, int descriptor, const iovec* parts, int count) {
  return trace(
      {.call = Call::kWritev, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(writev)(descriptor, parts, count); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, pwritev, int descriptor, const iovec* parts, int count, off_t offset) {
  return trace(
      {.call = Call::kPwritev, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(pwritev)(descriptor, parts, count, offset); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, pwritev64, int descriptor, const iovec* parts, int count, off64_t offset) {
  return trace(
      {.call = Call::kPwritev, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(pwritev64)(descriptor, parts, count, offset); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, pwritev2, int descriptor, const iovec* parts, int count, off_t offset, int flags) {
  return trace(
      {.call = Call::kPwritev, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(pwritev2)(descriptor, parts, count, offset, flags); }, bytes_in(parts, count));
}

EXTRAE_INTERPOSE(ssize_t, pwritev64v2, int descriptor, const iovec* parts, int count, off64_t offset,
                 int flags) {
  return trace(
      {.call = Call::kPwritev, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(pwritev64v2)(descriptor, parts, count, offset, flags); },
      bytes_in(parts, count));
}

EXTRAE_INTERPOSE(size_t, fread, void* data, size_t size, size_t count, FILE* stream) {
  return trace(
      {.call = Call::kFread, .stream = stream, .size = size * count},
      [=] { return EXTRAE_NEXT(fread)(data, size, count, stream); }, items_of(size));
}

EXTRAE_INTERPOSE(size_t, __fread_chk, void* data, size_t room, size_t size, size_t count, FILE* stream) {
  return trace(
      {.call = Call::kFread, .stream = stream, .size = size * count},
      [=] { return EXTRAE_NEXT(__fread_chk)(data, room, size, count, stream); }, items_of(size));
}

EXTRAE_INTERPOSE(size_t, fwrite, const void* data, size_t size, size_t count, FILE* stream) {
  return trace(
      {.call = Call::kFwrite, .stream = stream, .size = size * count},
      [=] { return EXTRAE_NEXT(fwrite)(data, size, count, stream); }, items_of(size));
}

EXTRAE_INTERPOSE(size_t, fread_unlocked, void* data, size_t size, size_t count, FILE* stream) {
  return trace(
      {.call = Call::kFread, .stream = stream, .size = size * count},
      [=] { return EXTRAE_NEXT(fread_unlocked)(data, size, count, stream); }, items_of(size));
}

EXTRAE_INTERPOSE(size_t, __fread_unlocked_chk, void* data, size_t room, size_t size, size_t count,
                 FILE* stream) {
  return trace(
      {.call = Call::kFread, .stream = stream, .size = size * count},
      [=] { return EXTRAE_NEXT(__fread_unlocked_chk)(data, room, size, count, stream); }, items_of(size));
}

EXTRAE_INTERPOSE(size_t, fwrite_unlocked, const void* data, size_t size, size_t count, FILE* stream) {
  return trace(
      {.call = Call::kFwrite, .stream = stream, .size = size * count},
      [=] { return EXTRAE_NEXT(fwrite_unlocked)(data, size, count, stream); }, items_of(size));
}

EXTRAE_INTERPOSE(int, open, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = mode_among(rest, flags);
  va_end(rest);
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(open)(path, flags, mode); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, __open_2, const char* path, int flags) {
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(__open_2)(path, flags); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, openat, int directory, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = mode_among(rest, flags);
  va_end(rest);
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(openat)(directory, path, flags, mode); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, __openat_2, int directory, const char* path, int flags) {
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(__openat_2)(directory, path, flags); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, creat, const char* path, mode_t mode) {
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(creat)(path, mode); }, new_descriptor);
}

EXTRAE_INTERPOSE(FILE*, fopen, const char* path, const char* mode) {
  return trace(
      {.call = Call::kFopen, .path = path}, [=] { return EXTRAE_NEXT(fopen)(path, mode); }, new_stream);
}

EXTRAE_INTERPOSE(int, open64, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = mode_among(rest, flags);
  va_end(rest);
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(open64)(path, flags, mode); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, __open64_2, const char* path, int flags) {
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(__open64_2)(path, flags); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, openat64, int directory, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = mode_among(rest, flags);
  va_end(rest);
  return trace(
      {.call = Call::kOpen, .path = path},
      [=] { return EXTRAE_NEXT(openat64)(directory, path, flags, mode); }, new_descriptor);
}

EXTRAE_INTERPOSE(int, __openat64_2, int directory, const char* path, int flags) {
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(__openat64_2)(directory, path, flags); },
      new_descriptor);
}

EXTRAE_INTERPOSE(int, creat64, const char* path, mode_t mode) {
  return trace(
      {.call = Call::kOpen, .path = path}, [=] { return EXTRAE_NEXT(creat64)(path, mode); }, new_descriptor);
}

EXTRAE_INTERPOSE(FILE*, fopen64, const char* path, const char* mode) {
  return trace(
      {.call = Call::kFopen, .path = path}, [=] { return EXTRAE_NEXT(fopen64)(path, mode); }, new_stream);
}

EXTRAE_INTERPOSE(int, ioctl, int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return trace(
      {.call = Call::kIoctl, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(ioctl)(descriptor, request, argument); }, nothing);
}

EXTRAE_INTERPOSE(int, close, int descriptor) {
  return trace(
      {.call = Call::kClose, .descriptor = descriptor}, [=] { return EXTRAE_NEXT(close)(descriptor); },
      nothing);
}

EXTRAE_INTERPOSE(int, fclose, FILE* stream) {
  return trace(
      {.call = Call::kFclose, .stream = stream}, [=] { return EXTRAE_NEXT(fclose)(stream); }, nothing);
}

EXTRAE_INTERPOSE(int, fsync, int descriptor) {
  return trace(
      {.call = Call::kFsync, .descriptor = descriptor}, [=] { return EXTRAE_NEXT(fsync)(descriptor); },
      nothing);
}

EXTRAE_INTERPOSE(int, fdatasync, int descriptor) {
  return trace(
      {.call = Call::kFdatasync, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(fdatasync)(descriptor); }, nothing);
}

EXTRAE_INTERPOSE(void, sync) {
  const auto real = [] {
    EXTRAE_NEXT(sync)();
    return 0;
  };
  trace({.call = Call::kSync}, real, nothing);
}

EXTRAE_INTERPOSE(int, syncfs, int descriptor) {
  return trace(
      {.call = Call::kSyncfs, .descriptor = descriptor}, [=] { return EXTRAE_NEXT(syncfs)(descriptor); },
      nothing);
}

EXTRAE_INTERPOSE(int, sync_file_range, int descriptor, off64_t offset, off64_t size, unsigned flags) {
  return trace(
      {.call = Call::kSyncFileRange, .descriptor = descriptor},
      [=] { return EXTRAE_NEXT(sync_file_range)(descriptor, offset, size, flags); }, nothing);
}

EXTRAE_INTERPOSE(int, msync, void* address, size_t size, int flags) {
  return trace({.call = Call::kMsync}, [=] { return EXTRAE_NEXT(msync)(address, size, flags); }, nothing);
}

EXTRAE_INTERPOSE(int, fflush, FILE* stream) {
  return trace(
      {.call = Call::kFflush, .stream = stream}, [=] { return EXTRAE_NEXT(fflush)(stream); }, nothing);
}

EXTRAE_INTERPOSE(int, fflush_unlocked, FILE* stream) {
  return trace(
      {.call = Call::kFflush, .stream = stream}, [=] { return EXTRAE_NEXT(fflush_unlocked)(stream); },
      nothing);
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl50-cpp,modernize-avoid-variadic-functions)

}  // namespace extrae::modules::io
