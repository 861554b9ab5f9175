// The OTF2 library's event writer, with the CPU's counter as its clock, and no definitions.
// clang-format off
#include <cstdlib>  // OTF2_Pthread_Locks.h needs it, and does not say so
#include <otf2/OTF2_Pthread_Locks.h>
#include <otf2/otf2.h>
// clang-format on

#include "contender.h"

namespace {

OTF2_Archive* archive = nullptr;
thread_local OTF2_EvtWriter* writer = nullptr;

void expect(bool holds) {
  if (!holds) std::abort();
}

void start() {
  static constexpr OTF2_FlushCallbacks kAlwaysFlush{
      [](void*, OTF2_FileType, OTF2_LocationRef, void*, bool) -> OTF2_FlushType { return OTF2_FLUSH; },
      nullptr};
  archive =
      OTF2_Archive_Open("archive", "trace", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_EVENTS_DEFAULT,
                        OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  expect(archive != nullptr &&
         OTF2_Archive_SetFlushCallbacks(archive, &kAlwaysFlush, nullptr) == OTF2_SUCCESS &&
         OTF2_Archive_SetSerialCollectiveCallbacks(archive) == OTF2_SUCCESS &&
         OTF2_Pthread_Archive_SetLockingCallbacks(archive, nullptr) == OTF2_SUCCESS &&
         OTF2_Archive_OpenEvtFiles(archive) == OTF2_SUCCESS);
}

void stop() {
  expect(OTF2_Archive_CloseEvtFiles(archive) == OTF2_SUCCESS && OTF2_Archive_Close(archive) == OTF2_SUCCESS);
}

void begin_thread(int thread) {
  writer = OTF2_Archive_GetEvtWriter(archive, thread);
  expect(writer != nullptr);
}

void end_thread() { expect(OTF2_Archive_CloseEvtWriter(archive, writer) == OTF2_SUCCESS); }

}  // namespace

contest::Calls contest::calls() {
  return events({start, stop, begin_thread, end_thread}, [](unsigned type, uint64_t value) {
    OTF2_EvtWriter_ParameterUnsignedInt(writer, nullptr, extrae::platform::read_cpu_counter(), type, value);
  });
}
