// The I/O functions of glibc and musl alike.
#include "host/modules/io/wrappers.h"

#include "host/modules/support/hiding.h"

namespace extrae::modules::io {
namespace {

// They came with glibc 2.26 and musl 1.2.5.
[[gnu::constructor]] void hide_missing_functions() {
  hide_newer_functions(std::array{"preadv2", "pwritev2"});
}

}  // namespace

// The names and signatures are the C library's.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl50-cpp,modernize-avoid-variadic-functions)

// clang-format off
EXTRAE_BYTES(read, kRead, (int file, void* data, size_t size), (file, data, size))
EXTRAE_BYTES(pread, kPread, (int file, void* data, size_t size, off_t at), (file, data, size, at))
EXTRAE_BYTES(write, kWrite, (int file, const void* data, size_t size), (file, data, size))
EXTRAE_BYTES(pwrite, kPwrite, (int file, const void* data, size_t size, off_t at), (file, data, size, at))

EXTRAE_PARTS(readv, kReadv, (int file, const iovec* parts, int count), (file, parts, count))
EXTRAE_PARTS(preadv, kPreadv, (int file, const iovec* parts, int count, off_t at), (file, parts, count, at))
EXTRAE_NEWER_PARTS(preadv2, kPreadv)
EXTRAE_PARTS(writev, kWritev, (int file, const iovec* parts, int count), (file, parts, count))
EXTRAE_PARTS(pwritev, kPwritev, (int file, const iovec* parts, int count, off_t at), (file, parts, count, at))
EXTRAE_NEWER_PARTS(pwritev2, kPwritev)

EXTRAE_ITEMS(fread, kFread, (void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))
EXTRAE_ITEMS(fread_unlocked, kFread, (void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))
EXTRAE_ITEMS(fwrite, kFwrite, (const void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))
EXTRAE_ITEMS(fwrite_unlocked, kFwrite, (const void* data, size_t size, size_t count, FILE* stream),
             (data, size, count, stream))

EXTRAE_VARIADIC_OPEN(open, (const char* path, int flags), (path, flags, mode))
EXTRAE_VARIADIC_OPEN(openat, (int directory, const char* path, int flags), (directory, path, flags, mode))
EXTRAE_OPEN(creat, (const char* path, mode_t mode), (path, mode))
EXTRAE_FOPEN(fopen)

EXTRAE_ON_FILE(close, kClose, (int file), (file))
EXTRAE_ON_FILE(fsync, kFsync, (int file), (file))
EXTRAE_ON_FILE(fdatasync, kFdatasync, (int file), (file))
EXTRAE_ON_FILE(syncfs, kSyncfs, (int file), (file))
EXTRAE_ON_FILE(sync_file_range, kSyncFileRange, (int file, off_t at, off_t size, unsigned flags),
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
