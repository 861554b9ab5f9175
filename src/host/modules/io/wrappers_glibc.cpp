// The names that glibc gives the I/O functions in large-file and fortified builds.
#include "host/modules/io/wrappers.h"

#include "host/modules/support/hiding.h"

namespace extrae::modules::io {
namespace {

// They came with glibc 2.26.
[[gnu::constructor]] void hide_missing_functions() {
  hide_newer_functions(std::array{"preadv64v2", "pwritev64v2"});
}

}  // namespace

// The names and signatures are the C library's.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl50-cpp,modernize-avoid-variadic-functions)

// clang-format off
EXTRAE_BYTES(__read_chk, kRead, (int file, void* data, size_t size, size_t room), (file, data, size, room))
EXTRAE_BYTES(pread64, kPread, (int file, void* data, size_t size, off64_t at), (file, data, size, at))
EXTRAE_BYTES(__pread_chk, kPread, (int file, void* data, size_t size, off_t at, size_t room),
             (file, data, size, at, room))
EXTRAE_BYTES(__pread64_chk, kPread, (int file, void* data, size_t size, off64_t at, size_t room),
             (file, data, size, at, room))
EXTRAE_BYTES(pwrite64, kPwrite, (int file, const void* data, size_t size, off64_t at), (file, data, size, at))

EXTRAE_PARTS(preadv64, kPreadv, (int file, const iovec* parts, int count, off64_t at),
             (file, parts, count, at))
EXTRAE_NEWER_PARTS(preadv64v2, kPreadv)
EXTRAE_PARTS(pwritev64, kPwritev, (int file, const iovec* parts, int count, off64_t at),
             (file, parts, count, at))
EXTRAE_NEWER_PARTS(pwritev64v2, kPwritev)

EXTRAE_ITEMS(__fread_chk, kFread, (void* data, size_t room, size_t size, size_t count, FILE* stream),
             (data, room, size, count, stream))
EXTRAE_ITEMS(__fread_unlocked_chk, kFread, (void* data, size_t room, size_t size, size_t count, FILE* stream),
             (data, room, size, count, stream))

EXTRAE_VARIADIC_OPEN(open64, (const char* path, int flags), (path, flags, mode))
EXTRAE_VARIADIC_OPEN(openat64, (int directory, const char* path, int flags), (directory, path, flags, mode))
EXTRAE_OPEN(__open_2, (const char* path, int flags), (path, flags))
EXTRAE_OPEN(__open64_2, (const char* path, int flags), (path, flags))
EXTRAE_OPEN(__openat_2, (int directory, const char* path, int flags), (directory, path, flags))
EXTRAE_OPEN(__openat64_2, (int directory, const char* path, int flags), (directory, path, flags))
EXTRAE_OPEN(creat64, (const char* path, mode_t mode), (path, mode))
EXTRAE_FOPEN(fopen64)
// clang-format on

// NOLINTEND(bugprone-reserved-identifier,cert-dcl50-cpp,modernize-avoid-variadic-functions)

}  // namespace extrae::modules::io
