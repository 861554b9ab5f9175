// The OTF2 library, set up to read quietly, with one location open at a time.
#pragma once

#include <otf2/otf2.h>

#include <exception>
#include <filesystem>
#include <memory>

#include "offline/io/findings.h"

namespace extrae::readers::otf2 {

// A file of the archive is not what was written. What was read before it stands.
class Flaw : public io::Error {
 public:
  using io::Error::Error;
};

// Their archives differ in ways that the format does not tell.
enum class Creator : uint8_t { kOther, kExtrae, kScoreP, kTau };

// One at a time, on one thread, since the library has one handler for errors.
class Archive {
 public:
  explicit Archive(std::filesystem::path anchor);
  ~Archive();
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  const std::filesystem::path& anchor() const { return anchor_; }
  Creator creator() const { return creator_; }
  uint64_t complete_from() const { return complete_from_; }  // as in model::Header
  // 0 if it is missing.
  uint64_t size_of_events(uint64_t location) const;

  void read_definitions(const OTF2_GlobalDefReaderCallbacks* callbacks, void* owner);
  // With global ids and corrected times. Throws a Flaw that names the file.
  void read_events(uint64_t location, uint64_t announced, const OTF2_EvtReaderCallbacks* callbacks,
                   void* owner);

  // For the body of a callback. What it throws is thrown again once the library has returned.
  template <typename Work>
  static OTF2_CallbackCode guard(Work work) {
    try {
      work();
      return OTF2_CALLBACK_SUCCESS;
    } catch (...) {
      thrown_in_callback = std::current_exception();
      return OTF2_CALLBACK_INTERRUPT;
    }
  }

 private:
  using Handle = std::unique_ptr<OTF2_Reader, decltype(&OTF2_Reader_Close)>;

  static void check(OTF2_ErrorCode code);
  static Handle open(const std::filesystem::path& anchor);
  static Handle open_for_events(const std::filesystem::path& anchor);
  uint64_t read_location(OTF2_Reader* reader, uint64_t location, bool has_definitions, uint64_t most,
                         const OTF2_EvtReaderCallbacks* callbacks, void* owner);
  void read_cut_events(uint64_t location, bool has_definitions, const OTF2_EvtReaderCallbacks* callbacks,
                       void* owner);

  static inline std::exception_ptr thrown_in_callback;
  std::filesystem::path anchor_;
  Creator creator_ = Creator::kOther;
  uint64_t complete_from_ = 0;
  Handle batch_{nullptr, OTF2_Reader_Close};
  size_t batch_size_ = 0;
  bool is_in_local_definitions_ = false;
};

}  // namespace extrae::readers::otf2
