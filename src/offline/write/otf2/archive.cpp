#include "offline/write/otf2/archive.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "offline/io/findings.h"
#include "offline/io/pending_path.h"

namespace extrae::writers::otf2 {
namespace {

namespace fs = std::filesystem;

OTF2_FlushType always_flush(void*, OTF2_FileType, OTF2_LocationRef, void*, bool) { return OTF2_FLUSH; }

// Left alone, a writer gathers 128 MiB. Refused a second chunk, it flushes the first.
void* allocate_one_chunk(void*, OTF2_FileType, OTF2_LocationRef, void** chunk, uint64_t size) {
  if (*chunk != nullptr) return nullptr;
  *chunk = std::malloc(size);
  return *chunk;
}

void free_chunk(void*, OTF2_FileType, OTF2_LocationRef, void** chunk, bool) {
  std::free(std::exchange(*chunk, nullptr));
}

// With a callback after the flush, each of ours would become an event of the trace.
constexpr OTF2_FlushCallbacks kFlushCallbacks{.otf2_pre_flush = always_flush, .otf2_post_flush = nullptr};
constexpr OTF2_MemoryCallbacks kMemoryCallbacks{.otf2_allocate = allocate_one_chunk,
                                                .otf2_free_all = free_chunk};

}  // namespace

Archive::Archive(ArchivePaths paths, uint64_t largest_definition, fs::path shown_path)
    : paths_(std::move(paths)),
      shown_path_(std::move(shown_path)),
      batch_paths_(paths_of(paths_.locations.string() + "-batch.otf2")) {
  OTF2_Error_RegisterCallback(remember_error, this);
  try {
    handle_ =
        open(paths_, std::clamp<uint64_t>(largest_definition, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX));
  } catch (...) {
    OTF2_Error_RegisterCallback(nullptr, nullptr);
    throw;
  }
}

Archive::~Archive() {
  // They stay reachable, so that a leak checker sees that they were abandoned on purpose.
  [[gnu::used]] static std::array<OTF2_Archive*, 2> abandoned{};
  if (handle_ != nullptr) abandoned = {handle_, batch_};
  OTF2_Error_RegisterCallback(nullptr, nullptr);
}

OTF2_EvtWriter* Archive::open_location(uint64_t location) {
  constexpr size_t kBatchSize = 256;
  if (batch_size_ >= kBatchSize && open_locations_ == 0) close_batch();
  if (batch_ == nullptr) open_batch();
  ++batch_size_;
  ++open_locations_;
  // Its own definitions are empty, but readers complain if the file is missing.
  check(OTF2_Archive_CloseDefWriter(batch_, checked(OTF2_Archive_GetDefWriter(batch_, location))));
  return checked(OTF2_Archive_GetEvtWriter(batch_, location));
}

uint64_t Archive::close_location(OTF2_EvtWriter* writer) {
  uint64_t count = 0;
  check(OTF2_EvtWriter_GetNumberOfEvents(writer, &count));
  check(OTF2_Archive_CloseEvtWriter(batch_, writer));
  --open_locations_;
  return count;
}

void Archive::close() {
  if (batch_ != nullptr) close_batch();
  check(OTF2_Archive_Close(std::exchange(handle_, nullptr)));
}

OTF2_Archive* Archive::open(const ArchivePaths& paths, uint64_t definition_chunk) const {
  // The library creates missing directories, so it could bring back one that a signal has just removed.
  const auto hold = io::PendingPath::hold_off_signals();
  OTF2_Archive* handle = checked(
      OTF2_Archive_Open(paths.anchor.parent_path().c_str(), paths.anchor.stem().c_str(), OTF2_FILEMODE_WRITE,
                        OTF2_CHUNK_SIZE_MIN, definition_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
  check(OTF2_Archive_SetFlushCallbacks(handle, &kFlushCallbacks, nullptr));
  check(OTF2_Archive_SetMemoryCallbacks(handle, &kMemoryCallbacks, nullptr));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(handle));
  check(OTF2_Archive_SetCreator(handle, "extrae"));
  return handle;
}

void Archive::open_batch() {
  batch_ = open(batch_paths_, OTF2_CHUNK_SIZE_MIN);
  batch_size_ = 0;
  check(OTF2_Archive_OpenEvtFiles(batch_));
  check(OTF2_Archive_OpenDefFiles(batch_));
}

void Archive::close_batch() {
  check(OTF2_Archive_CloseEvtFiles(batch_));
  check(OTF2_Archive_CloseDefFiles(batch_));
  check(OTF2_Archive_Close(std::exchange(batch_, nullptr)));
  try {
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(batch_paths_.locations), {})) {
      fs::rename(file, paths_.locations / file.filename());
    }
    fs::remove(batch_paths_.locations);
    fs::remove(batch_paths_.anchor);
  } catch (const fs::filesystem_error& error) {
    throw io::Error(fmt::format("cannot write {}: {}", shown_path_.string(), error.code().message()));
  }
}

// One failure is reported by each layer that it passes, and the first knows the cause.
OTF2_ErrorCode Archive::remember_error(void* archive, const char*, uint64_t, const char*, OTF2_ErrorCode code,
                                       const char*, va_list) {
  Archive& self = *static_cast<Archive*>(archive);
  if (self.first_error_ == OTF2_SUCCESS && code != OTF2_WARNING && code != OTF2_DEPRECATED) {
    self.first_error_ = code;
    if (code >= OTF2_ERROR_E2BIG && code <= OTF2_ERROR_EXDEV) self.first_errno_ = errno;
  }
  return code;
}

void Archive::fail(OTF2_ErrorCode code) const {
  const std::string cause =
      first_errno_ != 0 ? std::generic_category().message(first_errno_)
                        : OTF2_Error_GetDescription(first_error_ != OTF2_SUCCESS ? first_error_ : code);
  throw io::Error(fmt::format("cannot write {}: {}", shown_path_.string(), cause));
}

}  // namespace extrae::writers::otf2
