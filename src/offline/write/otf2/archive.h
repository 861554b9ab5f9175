// The OTF2 library, set up to write quietly and in little memory. One archive at a time, on one thread.
#pragma once

#include <otf2/otf2.h>

#include <cstdarg>
#include <cstdint>
#include <filesystem>

#include "offline/write/otf2/destination.h"

namespace extrae::writers::otf2 {

class Archive {
 public:
  // No definition may be larger than `largest_definition` bytes. Errors name `shown_path`.
  Archive(ArchivePaths paths, uint64_t largest_definition, std::filesystem::path shown_path);
  // Abandons an archive that was not closed: the library is not safe to call after a failed write.
  ~Archive();
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  // Once for each location, with few open at a time. Closing returns the number of events.
  OTF2_EvtWriter* open_location(uint64_t location);
  uint64_t close_location(OTF2_EvtWriter* writer);

  OTF2_GlobalDefWriter* definition_writer() { return checked(OTF2_Archive_GetGlobalDefWriter(handle_)); }
  void set_property(const char* name, const std::string& value) {
    check(OTF2_Archive_SetProperty(handle_, name, value.c_str(), false));
  }
  void close();

  // The library reports some failures only to its callback, so these also look there.
  void check(OTF2_ErrorCode code) const {
    if (code != OTF2_SUCCESS || first_error_ != OTF2_SUCCESS) [[unlikely]]
      fail(code);
  }
  template <typename Object>
  Object* checked(Object* object) const {
    if (object == nullptr || first_error_ != OTF2_SUCCESS) fail(OTF2_ERROR_MEM_ALLOC_FAILED);
    return object;
  }

 private:
  static OTF2_ErrorCode remember_error(void* archive, const char* file, uint64_t line, const char* function,
                                       OTF2_ErrorCode code, const char* format, va_list arguments);
  [[noreturn]] void fail(OTF2_ErrorCode code) const;
  OTF2_Archive* open(const ArchivePaths& paths, uint64_t definition_chunk) const;
  void open_batch();
  void close_batch();

  ArchivePaths paths_;
  std::filesystem::path shown_path_;
  OTF2_Archive* handle_ = nullptr;
  // The library searches all of an archive's locations for each new one, which takes minutes for 100,000.
  // So their files are written in small archives, and then moved into this one.
  ArchivePaths batch_paths_;
  OTF2_Archive* batch_ = nullptr;
  size_t batch_size_ = 0;
  size_t open_locations_ = 0;
  OTF2_ErrorCode first_error_ = OTF2_SUCCESS;
  int first_errno_ = 0;
};

}  // namespace extrae::writers::otf2
