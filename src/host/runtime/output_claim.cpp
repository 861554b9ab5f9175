#include "host/runtime/output_claim.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <ctime>
#include <utility>

#include "shared/format/output_lock.h"
#include "shared/platform/clock.h"
#include "shared/platform/guarded_file.h"
#include "shared/platform/host_guard.h"
#include "shared/platform/newer_kernels.h"
#include "shared/platform/process_facts.h"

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

  bool is_claimed() const {
    struct flock byte = lock_on(format::kAliveByte, F_WRLCK);
    const bool is_known =
        fcntl(descriptor_, F_OFD_GETLK, &byte) == 0 || fcntl(descriptor_, F_GETLK, &byte) == 0;
    return is_known && byte.l_type != F_UNLCK;
  }

  // Keeps apart processes that begin at the same instant, unless one of them is stuck. It lasts until this
  // object gives up its descriptor.
  void begin_joining() const {
    const struct flock byte = lock_on(format::kJoiningByte, F_WRLCK);
    const timespec pause{.tv_sec = 0, .tv_nsec = 200'000};
    for (int attempt = 0; attempt < 1000; ++attempt) {
      if (fcntl(descriptor_, F_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES)) return;
      nanosleep(&pause, nullptr);
    }
  }

  // Returns a mapping of the file, which keeps the lock, or null.
  void* claim_for_open_file() const {
    const struct flock byte = lock_on(format::kAliveByte, F_RDLCK);
    if (fcntl(descriptor_, F_OFD_SETLK, &byte) != 0 && errno == EINVAL) return nullptr;
    void* mapping = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, descriptor_, 0);
    if (mapping == MAP_FAILED) return nullptr;
    madvise(mapping, 1, MADV_DONTFORK);
    return mapping;
  }

  // Gives up the descriptor, since closing it would end the lock.
  int claim_for_process() {
    const struct flock byte = lock_on(format::kAliveByte, F_RDLCK);
    fcntl(descriptor_, F_SETLK, &byte);
    const struct flock joined = lock_on(format::kJoiningByte, F_UNLCK);
    fcntl(descriptor_, F_SETLK, &joined);
    return std::exchange(descriptor_, -1);
  }

 private:
  static struct flock lock_on(off_t offset, short type) {
    struct flock byte{};
    byte.l_type = type;
    byte.l_start = offset;
    byte.l_len = 1;
    return byte;
  }

  int descriptor_;
};

// Zeros if the descriptor is not open.
std::pair<dev_t, ino_t> identity_of(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return {status.st_dev, status.st_ino};
}

uint64_t start_time_of(uint64_t pid) { return platform::process_facts(static_cast<pid_t>(pid)).start_time; }

bool has_holder(const OutputUse& use) {
  return use.holder_pid != 0 && start_time_of(use.holder_pid) == use.holder_start_time;
}

void name_holder(const LockFile& file, uint32_t pid) {
  file.write(offsetof(OutputUse, holder_start_time), start_time_of(pid));
  file.write(offsetof(OutputUse, holder_pid), pid);
}

// The lock comes first, so that whoever sees it reads the id that its owner wrote.
bool overlaps(const LockFile& file, uint64_t birth_wall_ns, OutputUse& use) {
  const bool is_claimed = file.is_claimed();
  use = file.read();
  return use.overlap_id != 0 && (is_claimed || has_holder(use) || use.active_wall_ns > birth_wall_ns);
}

// Jobs of equal length end together, so for a moment a launcher has none. Once two of its jobs have
// overlapped, it holds the run open for the rest.
void follow_launcher(const LockFile& file, const OutputUse& use, bool has_overlapped) {
  constexpr auto kLaunchers =
      std::to_array<std::string_view>({"xargs", "make", "gmake", "ninja", "parallel"});
  uint32_t job = platform::this_process_id();
  uint32_t launcher = getppid();
  for (int shells = 0;; ++shells) {
    const platform::ProcessFacts facts = platform::process_facts(static_cast<pid_t>(launcher));
    const std::string_view name = facts.name;
    if (std::ranges::count(kLaunchers, name) > 0) break;
    if (shells == 2 || !name.ends_with("sh")) return;
    job = std::exchange(launcher, facts.parent);
  }
  if (has_overlapped && launcher == use.launcher_pid && job != use.job_pid && !has_holder(use))
    name_holder(file, launcher);
  file.write(offsetof(OutputUse, launcher_pid), uint64_t{job} << 32 | launcher);
}

}  // namespace

// Without locks, two that begin at the same instant may each write an id; their times then show the overlap.
uint64_t OutputClaim::take(const platform::Path& lock_path, uint64_t birth_wall_ns) {
  LockFile file(lock_path, O_CREAT);
  file.begin_joining();
  OutputUse use{};
  const bool joins = overlaps(file, birth_wall_ns, use);
  const uint64_t id = joins ? use.overlap_id : platform::random_number();
  if (!joins) file.write(offsetof(OutputUse, overlap_id), id);
  follow_launcher(file, use, joins);
  file.write(offsetof(OutputUse, active_wall_ns), platform::wall_ns());
  mapping_ = file.claim_for_open_file();
  if (mapping_ == nullptr) {
    descriptor_ = file.claim_for_process();
    file_ = identity_of(descriptor_);
  }
  return id;
}

bool OutputClaim::would_join(const platform::Path& lock_path, uint64_t birth_wall_ns) {
  OutputUse use{};
  return overlaps(LockFile(lock_path), birth_wall_ns, use);
}

void OutputClaim::release(const platform::Path& lock_path) {
  if (mapping_ == nullptr && descriptor_ <= 0) return;
  LockFile(lock_path).write(offsetof(OutputUse, active_wall_ns), platform::wall_ns());
  if (mapping_ != nullptr) munmap(mapping_, 1);
  forget();
}

// The host may have closed the descriptor, and opened something else under its number.
void OutputClaim::forget() {
  if (descriptor_ > 0 && identity_of(descriptor_) == file_) close(descriptor_);
  *this = {};
}

void OutputClaim::name_script(const platform::Path& lock_path, uint32_t pid) {
  name_holder(LockFile(lock_path), pid);
}

bool OutputClaim::was_active_since(const platform::Path& lock_path, uint64_t wall_ns) {
  return LockFile(lock_path).read().active_wall_ns > wall_ns;
}

}  // namespace extrae::runtime
