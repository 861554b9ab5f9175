#include "export/otf2/archive.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "io/findings.h"

namespace extrae::exporters::otf2 {
namespace {

OTF2_FlushType always_flush(void*, OTF2_FileType, OTF2_LocationRef, void*, bool) { return OTF2_FLUSH; }

// Left alone, a writer gathers 128 MiB. Refused a second chunk, it flushes the first.
void* lend_one_chunk(void*, OTF2_FileType, OTF2_LocationRef, void** lent, uint64_t size) {
  if (*lent != nullptr) return nullptr;
  *lent = std::malloc(size);
  return *lent;
}

void take_chunk_back(void*, OTF2_FileType, OTF2_LocationRef, void** lent, bool) {
  std::free(std::exchange(*lent, nullptr));
}

// With a callback after the flush, each of ours would become an event of the trace.
constexpr OTF2_FlushCallbacks kFlushCallbacks{.otf2_pre_flush = always_flush, .otf2_post_flush = nullptr};
constexpr OTF2_MemoryCallbacks kMemoryCallbacks{.otf2_allocate = lend_one_chunk,
                                                .otf2_free_all = take_chunk_back};

}  // namespace

Archive::Archive(const std::filesystem::path& anchor, uint64_t largest_definition,
                 std::filesystem::path shown_path)
    : shown_path_(std::move(shown_path)) {
  const uint64_t definition_chunk =
      std::clamp<uint64_t>(largest_definition, OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
  OTF2_Error_RegisterCallback(remember_error, this);
  try {
    handle_ = checked(OTF2_Archive_Open(anchor.parent_path().c_str(), anchor.stem().c_str(),
                                        OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN, definition_chunk,
                                        OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
    check(OTF2_Archive_SetFlushCallbacks(handle_, &kFlushCallbacks, nullptr));
    check(OTF2_Archive_SetMemoryCallbacks(handle_, &kMemoryCallbacks, nullptr));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(handle_));
    check(OTF2_Archive_SetCreator(handle_, "extrae"));
  } catch (...) {
    OTF2_Error_RegisterCallback(nullptr, nullptr);
    throw;
  }
}

Archive::~Archive() { OTF2_Error_RegisterCallback(nullptr, nullptr); }

void Archive::close() { check(OTF2_Archive_Close(std::exchange(handle_, nullptr))); }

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

}  // namespace extrae::exporters::otf2
