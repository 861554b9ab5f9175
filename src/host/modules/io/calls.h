// The records of I/O calls, and whether they are wanted.
#pragma once

#include <sys/uio.h>

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>

namespace extrae::modules::io {

// Extrae's values, and from kFsync on our own.
enum class Call : uint8_t {
  kRead = 1,
  kWrite = 2,
  kFread = 3,
  kFwrite = 4,
  kPread = 5,
  kPwrite = 6,
  kReadv = 7,
  kWritev = 8,
  kPreadv = 9,
  kPwritev = 10,
  kOpen = 11,
  kFopen = 12,
  kIoctl = 13,
  kClose = 14,
  kFclose = 15,
  kFsync = 101,
  kFdatasync = 102,
  kSync = 103,
  kSyncfs = 104,
  kSyncFileRange = 105,
  kMsync = 106,
  kFflush = 107,
};

// The program's arguments. What they point to is read only where the C library or the kernel would read it
// too.
struct Request {
  Call call;
  int descriptor = -1;
  FILE* stream = nullptr;
  uint64_t size = 0;
  const char* path = nullptr;
};

struct Outcome {
  std::optional<uint64_t> transferred{};
  std::optional<std::span<const iovec>> parts{};  // only after a success, which proves them readable
  int opened_descriptor = -1;
  FILE* opened_stream = nullptr;
};

struct Begun {
  bool is_recorded = false;   // if not, there must be no end
  uint32_t subject_type = 0;  // of the file's name or kind, if one is shown during the call
};

Begun begin_call(const Request& request, const void* call_site);
void end_call(Begun begun, const Outcome& outcome);

}  // namespace extrae::modules::io
