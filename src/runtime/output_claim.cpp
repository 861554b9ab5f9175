#include "runtime/output_claim.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <utility>

#include "format/output_lock.h"
#include "platform/clock.h"
#include "platform/guarded_file.h"
#include "platform/host_guard.h"
#include "platform/process_facts.h"

namespace extrae::runtime {
namespace {

using format::OutputUse;

// Failures are ignored: without the file, the merger still goes by the times in the raw files.
class LockFile {
 public:
  explicit LockFile(const platform::Path& path, int flags = 0)
      : descriptor_(platform::move_out_of_the_way(
            open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666))) {}
  ~LockFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;

  OutputUse read() const {
    OutputUse use{};
    return pread(descriptor_, &use, sizeof use, 0) > 0 ? use : OutputUse{};
  }

  void write(size_t offset, uint64_t value) const {
    if (pwrite(descriptor_, &value, sizeof value, static_cast<off_t>(offset)) < 0)
      platform::withdraw_signal_for(errno);
  }

  bool is_claimed() const { return request(F_OFD_GETLK, F_WRLCK) != F_UNLCK; }

  void* claim() const {
    request(F_OFD_SETLK, F_RDLCK);
    void* mapping = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, descriptor_, 0);
    if (mapping == MAP_FAILED) return nullptr;
    madvise(mapping, 1, MADV_DONTFORK);
    return mapping;
  }

 private:
  int request(int command, short type) const {
    struct flock byte{};
    byte.l_type = type;
    byte.l_start = format::kAliveByte;
    byte.l_len = 1;
    return fcntl(descriptor_, command, &byte) == 0 ? byte.l_type : F_UNLCK;
  }

  int descriptor_;
};

uint64_t start_time_of(uint64_t pid) { return platform::process_facts(static_cast<pid_t>(pid)).start_time; }

}  // namespace

// The id is written before the lock is taken, so whoever sees the lock reads the right id. Two that begin at
// the same instant may each write one; their times then show the overlap.
uint64_t OutputClaim::take(const platform::Path& lock_path, uint64_t birth_wall_ns) {
  const LockFile file(lock_path, O_CREAT);
  const bool is_claimed = file.is_claimed();
  const OutputUse use = file.read();
  const bool has_script = use.script_pid != 0 && start_time_of(use.script_pid) == use.script_start_time;
  const bool overlaps =
      use.overlap_id != 0 && (is_claimed || has_script || use.active_wall_ns > birth_wall_ns);
  const uint64_t id = overlaps ? use.overlap_id : platform::random_number();
  if (!overlaps) file.write(offsetof(OutputUse, overlap_id), id);
  file.write(offsetof(OutputUse, active_wall_ns), platform::wall_ns());
  lock_ = file.claim();
  return id;
}

void OutputClaim::release(const platform::Path& lock_path) {
  if (lock_ == nullptr) return;
  LockFile(lock_path).write(offsetof(OutputUse, active_wall_ns), platform::wall_ns());
  munmap(std::exchange(lock_, nullptr), 1);
}

void OutputClaim::name_script(const platform::Path& lock_path, uint32_t pid) {
  const LockFile file(lock_path);
  file.write(offsetof(OutputUse, script_start_time), start_time_of(pid));
  file.write(offsetof(OutputUse, script_pid), pid);
}

bool OutputClaim::was_active_since(const platform::Path& lock_path, uint64_t wall_ns) {
  return LockFile(lock_path).read().active_wall_ns > wall_ns;
}

}  // namespace extrae::runtime
