#include "offline/read/otf2/archive.h"

#include <fmt/format.h>

#include <cstdarg>
#include <utility>

#include "offline/io/file.h"
#include "offline/io/pending_path.h"

namespace extrae::readers::otf2 {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMostLocations = 1'000'000;
constexpr uint64_t kMostDefinitionBytes = uint64_t{1} << 30;
constexpr std::byte kEndOfFile{2};

// One failure is reported by each layer that it passes, and the first knows the cause.
OTF2_ErrorCode first_error = OTF2_SUCCESS;

OTF2_ErrorCode note_error(void*, const char*, uint64_t, const char*, OTF2_ErrorCode code, const char*,
                          va_list) {
  // The library would end the process on return. Unwinding through it only leaks what it holds.
  if (code == OTF2_ABORT) throw Flaw("the OTF2 library found invalid data");
  if (first_error == OTF2_SUCCESS && code != OTF2_WARNING && code != OTF2_DEPRECATED) first_error = code;
  return code;
}

template <typename Object>
OTF2_ErrorCode code_of(const Object* object) {
  return object != nullptr ? OTF2_SUCCESS : OTF2_ERROR_INVALID_DATA;
}

fs::path file_of(fs::path anchor, uint64_t location, const char* extension) {
  return anchor.replace_extension() / (std::to_string(location) + extension);
}

// The library does not notice that a file is cut, and goes on with whatever is in its buffer.
bool is_whole(const fs::path& path, size_t spare_bytes = 0) {
  const io::File file = io::File::open(path);
  std::string ending(2 + spare_bytes, '\0');
  if (file.size() > ending.size())
    file.read(file.size() - ending.size(), std::as_writable_bytes(std::span(ending)));
  return ending.find("\2\1") != std::string::npos;
}

// 0 if there is none. Asking for one that is absent would count as an error.
uint64_t number_in_property(OTF2_Reader* reader, const char* name) {
  uint32_t count = 0;
  char** names = nullptr;
  if (OTF2_Reader_GetPropertyNames(reader, &count, &names) != OTF2_SUCCESS) return 0;
  const std::unique_ptr<void, void (*)(void*)> owned_names(static_cast<void*>(names), std::free);
  char* value = nullptr;
  if (std::ranges::count(std::span(names, count), std::string_view(name)) == 0 ||
      OTF2_Reader_GetProperty(reader, name, &value) != OTF2_SUCCESS) {
    return 0;
  }
  const std::unique_ptr<char, void (*)(void*)> owned_value(value, std::free);
  return std::strtoull(value, nullptr, 10);
}

}  // namespace

void Archive::check(OTF2_ErrorCode code) {
  const OTF2_ErrorCode cause = std::exchange(first_error, OTF2_SUCCESS);
  if (thrown_in_callback) std::rethrow_exception(std::exchange(thrown_in_callback, nullptr));
  if (code != OTF2_SUCCESS)
    throw Flaw(fmt::format("the OTF2 library says: {}",
                           OTF2_Error_GetDescription(cause != OTF2_SUCCESS ? cause : code)));
}

Archive::Handle Archive::open(const fs::path& anchor) {
  Handle reader(OTF2_Reader_Open(anchor.c_str()), OTF2_Reader_Close);
  check(code_of(reader.get()));
  check(OTF2_Reader_SetSerialCollectiveCallbacks(reader.get()));
  return reader;
}

Archive::Handle Archive::open_for_events(const fs::path& anchor) {
  Handle reader = open(anchor);
  check(OTF2_Reader_OpenDefFiles(reader.get()));
  check(OTF2_Reader_OpenEvtFiles(reader.get()));
  return reader;
}

Archive::Archive(fs::path anchor) : anchor_(std::move(anchor)) {
  if (!is_whole(anchor_, 1))
    throw io::Error(anchor_.string() + " is not the whole anchor file of an OTF2 archive");
  OTF2_Error_RegisterCallback(note_error, nullptr);
}

Archive::~Archive() {
  batch_ = nullptr;
  OTF2_Error_RegisterCallback(nullptr, nullptr);
}

uint64_t Archive::size_of_events(uint64_t location) const {
  std::error_code is_missing;
  const uint64_t size = fs::file_size(file_of(anchor_, location, ".evt"), is_missing);
  return is_missing ? 0 : size;
}

void Archive::read_definitions(const OTF2_GlobalDefReaderCallbacks* callbacks, void* owner) {
  fs::path path = anchor_;
  try {
    const Handle reader = open(anchor_);
    uint64_t count = 0;
    check(OTF2_Reader_GetNumberOfLocations(reader.get(), &count));
    if (count > kMostLocations)
      throw Flaw(fmt::format("more than the limit of {} locations", kMostLocations));
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_POSIX;
    check(OTF2_Reader_GetFileSubstrate(reader.get(), &substrate));
    if (substrate != OTF2_SUBSTRATE_POSIX) throw Flaw("its events are not in plain files");
    char* text = nullptr;
    check(OTF2_Reader_GetCreator(reader.get(), &text));
    const std::unique_ptr<char, void (*)(void*)> owned(text, std::free);
    const std::string_view creator = text != nullptr ? text : "";
    if (creator == "extrae") creator_ = Creator::kExtrae;
    if (creator.starts_with("Score-P")) creator_ = Creator::kScoreP;
    if (creator == "TAU") creator_ = Creator::kTau;
    if (creator_ == Creator::kExtrae)
      complete_from_ = number_in_property(reader.get(), "EXTRAE::COMPLETE_FROM_NS");

    if (!is_whole(path.replace_extension(".def"))) throw Flaw("it is cut short");
    const uint64_t size = fs::file_size(path);
    if (size > kMostDefinitionBytes) throw Flaw("more than the limit of 1 GiB of definitions");
    OTF2_GlobalDefReader* definitions = OTF2_Reader_GetGlobalDefReader(reader.get());
    check(code_of(definitions));
    check(OTF2_Reader_RegisterGlobalDefCallbacks(reader.get(), definitions, callbacks, owner));
    check(OTF2_Reader_ReadGlobalDefinitions(reader.get(), definitions, size, &count));
  } catch (const Flaw& flaw) {
    throw io::Error(fmt::format("cannot read {}: {}", path.string(), flaw.what()));
  }
}

// Without callbacks it only counts, up to the first event that cannot be read.
uint64_t Archive::read_location(OTF2_Reader* reader, uint64_t location, bool has_definitions, uint64_t most,
                                const OTF2_EvtReaderCallbacks* callbacks, void* owner) {
  constexpr uint64_t kMostLocalDefinitions = 100'000'000;
  uint64_t count = 0;
  check(OTF2_Reader_SelectLocation(reader, location));
  is_in_local_definitions_ = true;
  if (has_definitions) {
    OTF2_DefReader* definitions = OTF2_Reader_GetDefReader(reader, location);
    check(code_of(definitions));
    check(OTF2_Reader_ReadLocalDefinitions(reader, definitions, kMostLocalDefinitions, &count));
    check(OTF2_Reader_CloseDefReader(reader, definitions));
  }
  is_in_local_definitions_ = false;
  OTF2_EvtReader* events = OTF2_Reader_GetEvtReader(reader, location);
  check(code_of(events));
  if (callbacks != nullptr) {
    check(OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks, owner));
    check(OTF2_Reader_ReadLocalEvents(reader, events, most, &count));
  } else {
    uint64_t step = 0;
    count = 0;
    while (count < most && OTF2_Reader_ReadLocalEvents(reader, events, 1, &step) == OTF2_SUCCESS && step == 1)
      ++count;
  }
  check(OTF2_Reader_CloseEvtReader(reader, events));
  return count;
}

// From a copy that goes on with end marks. Its last event may be partly made of them, and is left out.
void Archive::read_cut_events(uint64_t location, bool has_definitions,
                              const OTF2_EvtReaderCallbacks* callbacks, void* owner) {
  constexpr size_t kLongestEvent = size_t{64} * 1024;
  const io::PendingPath scratch(fs::temp_directory_path() / "extrae-otf2");
  const fs::path anchor = scratch.hidden() / "cut.otf2";
  const fs::path events = file_of(anchor, location, ".evt");
  fs::create_directories(events.parent_path());
  fs::copy_file(anchor_, anchor);
  if (has_definitions) fs::copy_file(file_of(anchor_, location, ".def"), file_of(anchor, location, ".def"));
  fs::copy_file(file_of(anchor_, location, ".evt"), events);
  fs::permissions(events, fs::perms::owner_all);
  const uint64_t size = fs::file_size(events);
  io::File::open_locked(events).write(size, std::vector(kLongestEvent, kEndOfFile));
  const uint64_t count =
      read_location(open_for_events(anchor).get(), location, false, size, nullptr, nullptr);
  if (count > 1)
    read_location(open_for_events(anchor).get(), location, has_definitions, count - 1, callbacks, owner);
}

void Archive::read_events(uint64_t location, uint64_t announced, const OTF2_EvtReaderCallbacks* callbacks,
                          void* owner) {
  // The library searches all the locations that it has met for each new one.
  constexpr size_t kBatchSize = 256;
  const fs::path definitions = file_of(anchor_, location, ".def");
  const fs::path events = file_of(anchor_, location, ".evt");
  const uint64_t size = size_of_events(location);
  if (size == 0 && announced == 0) return;
  if (size == 0) throw Flaw(events.string() + " is missing or empty");
  const bool has_definitions = fs::is_regular_file(definitions);
  if (has_definitions ? !is_whole(definitions) : creator_ == Creator::kScoreP || creator_ == Creator::kTau)
    throw Flaw(definitions.string() + " is missing or cut short, so the events beside it are left out");
  try {
    if (!is_whole(events)) {
      read_cut_events(location, has_definitions, callbacks, owner);
      throw Flaw("it is cut short");
    }
    if (batch_ == nullptr || ++batch_size_ % kBatchSize == 0) batch_ = open_for_events(anchor_);
    const uint64_t count = read_location(batch_.get(), location, has_definitions, size, callbacks, owner);
    // TAU announces one count for all the threads of a process.
    if (count < announced && creator_ != Creator::kTau)
      throw Flaw(fmt::format("it has {} of {}", count, io::counted(announced, "event")));
  } catch (const Flaw& flaw) {
    batch_ = nullptr;
    const fs::path& path = std::exchange(is_in_local_definitions_, false) ? definitions : events;
    throw Flaw(fmt::format("{}: {}", path.string(), flaw.what()));
  }
}

}  // namespace extrae::readers::otf2
