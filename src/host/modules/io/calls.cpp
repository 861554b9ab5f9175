#include "host/modules/io/calls.h"

#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "host/modules/support/callers.h"
#include "host/modules/support/interposer.h"
#include "host/modules/support/io_internals.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/preparation.h"
#include "host/modules/support/thread_storage.h"
#include "shared/format/catalogue.h"
#include "shared/platform/process_facts.h"

namespace extrae::modules::io {
namespace {

// Ours: Extrae records only what was asked for.
constexpr uint32_t kTransferredType = 40000910;

enum class Kind : uint8_t { kUnknown, kFile, kSocket, kPipe, kTerminal };

// `reading` publishes them.
constinit std::atomic<bool> is_enabled{false};
constinit std::atomic<bool> has_internals{false};
constinit Callers callers;
constinit OncePerRun reading;
constinit OncePerRun naming;

EXTRAE_PREALLOCATED constinit thread_local bool is_in_library_call = false;

// The child of a vfork has another id, and must leave its parent's buffers and descriptors alone.
constinit pid_t own_process = 0;

// Names that were defined lately, each mixed with the gate of its run. A miss only defines one again.
constinit std::array<std::atomic<uint64_t>, 4096> known_names{};

[[gnu::constructor]] void follow_forks() {
  own_process = platform::this_process_id();
  call_in_forked_child([] { own_process = platform::this_process_id(); });
}

void read_settings() {
  is_enabled = is_setting_on("io") && !is_our_own_command();
  has_internals = is_setting_on("io_internals");
  callers.read("io_caller");
}

void name_types() {
  name_nesting_type(format::kIoCallType, "I/O call",
                    {{0, "End"},     {1, "read"},     {2, "write"},
                     {3, "fread"},   {4, "fwrite"},   {5, "pread"},
                     {6, "pwrite"},  {7, "readv"},    {8, "writev"},
                     {9, "preadv"},  {10, "pwritev"}, {11, "open"},
                     {12, "fopen"},  {13, "ioctl"},   {14, "close"},
                     {15, "fclose"}, {101, "fsync"},  {102, "fdatasync"},
                     {103, "sync"},  {104, "syncfs"}, {105, "sync_file_range"},
                     {106, "msync"}, {107, "fflush"}});
  name_type(format::kDescriptorType, "I/O descriptor");
  name_type(format::kIoSizeType, "I/O size");
  name_type(kTransferredType, "I/O bytes transferred");
  name_nesting_type(format::kDescriptorKindType, "I/O descriptor kind",
                    {{0, "None or unknown"}, {1, "File"}, {2, "Socket"}, {3, "Pipe"}, {4, "Terminal"}});
  name_nesting_type(format::kFileNameType, "I/O file name", {{0, "End"}});
}

Kind kind_of(int descriptor) {
  struct stat file{};
  if (fstat(descriptor, &file) != 0) return Kind::kUnknown;
  if (S_ISREG(file.st_mode)) return Kind::kFile;
  if (S_ISSOCK(file.st_mode)) return Kind::kSocket;
  if (S_ISFIFO(file.st_mode)) return Kind::kPipe;
  return S_ISCHR(file.st_mode) && isatty(descriptor) != 0 ? Kind::kTerminal : Kind::kUnknown;
}

// A hash (FNV-1a), so that all processes give a name the same value. It fits the doubles of viewers.
[[gnu::noinline]] uint64_t value_of_path(const char* path) {
  // The kernel checks the pointer and the length, so that a bad one stays an error rather than a crash.
  if (path == nullptr || (access(path, F_OK) != 0 && (errno == EFAULT || errno == ENAMETOOLONG))) return 0;
  const std::string_view name(path, strnlen(path, PATH_MAX));
  uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  const uint64_t value = ((hash ^ (hash >> 48)) & (UINT64_MAX >> 16)) + 1;
  const uint64_t key = value ^ (uint64_t{read_gate()} << 49);
  if (known_names[value % known_names.size()].exchange(key, std::memory_order_relaxed) != key) {
    Batch<4 + PATH_MAX / format::kWordSize>()
        .add(format::Tag::kValueLabel, 0,
             format::bytes_of(format::ValueLabel{value, format::kFileNameType, 0}),
             std::as_bytes(std::span(name)))
        .define(false);
  }
  return value;
}

uint64_t size_of(std::span<const iovec> parts) {
  uint64_t size = 0;
  for (const iovec& part : parts) size += part.iov_len;
  return size;
}

// fread and fwrite do not touch their stream when they have nothing to move.
int descriptor_of(const Request& request) {
  const bool uses_stream = request.stream != nullptr && (request.size > 0 || request.call >= Call::kFclose);
  return uses_stream ? fileno(request.stream) : request.descriptor;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void extrae_io_mark_internals(bool is_inside) {
  is_in_library_call = is_inside;
}

Begun begin_call(const Request& request, const void* call_site) {
  const OwnWork own;
  if (!own.is_programs_call() || (own_process != 0 && own_process != platform::this_process_id())) return {};
  reading(read_settings);
  if (!is_enabled || (is_in_library_call && !has_internals)) return {};
  naming(name_types);
  Batch<10 + Callers::kWords> batch;
  batch.event(format::kIoCallType, static_cast<uint64_t>(request.call)).push_state(format::kIoState);
  const int descriptor = descriptor_of(request);
  if (descriptor >= 0) batch.event(format::kDescriptorType, descriptor);
  if (request.call < Call::kReadv) batch.event(format::kIoSizeType, request.size);
  const uint32_t type = descriptor >= 0 ? format::kDescriptorKindType : format::kFileNameType;
  const uint64_t subject =
      descriptor >= 0 ? static_cast<uint64_t>(kind_of(descriptor)) : value_of_path(request.path);
  if (subject != 0) batch.event(type, subject);
  if (callers.is_wanted()) callers.add_with_site(batch, call_site);
  return {.is_recorded = batch.write() != 0, .subject_type = subject != 0 ? type : 0};
}

void end_call(Begun begun, const Outcome& outcome) {
  const OwnWork own;
  Batch<12> batch;
  const int opened =
      outcome.opened_stream != nullptr ? fileno(outcome.opened_stream) : outcome.opened_descriptor;
  if (opened >= 0) batch.event(format::kDescriptorType, opened);
  if (outcome.parts) batch.event(format::kIoSizeType, size_of(*outcome.parts));
  if (outcome.transferred) batch.event(kTransferredType, *outcome.transferred);
  if (begun.subject_type != 0) batch.event(begun.subject_type, 0);
  batch.event(format::kIoCallType, 0).pop_state().write(EXTRAE_CLOSING);
}

}  // namespace extrae::modules::io
