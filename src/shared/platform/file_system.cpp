#include "shared/platform/file_system.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <utility>

#include "shared/platform/host_guard.h"
#include "shared/platform/text.h"

namespace extrae::platform {
namespace {

// Older kernels' headers lack these.
constexpr uint32_t kXfs = 0x58465342;
constexpr uint32_t kOverlayFs = 0x794C7630;

constexpr uint64_t kStatBlockSize = 512;

// Appends are atomic on local file systems but not over NFS. A stuck holder must not stall the host, and
// some file systems have no locks, so the append goes ahead either way.
void try_to_lock(int descriptor) {
  const timespec pause{.tv_sec = 0, .tv_nsec = 2'000'000};
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    nanosleep(&pause, nullptr);
  }
}

int append_whole(int descriptor, std::string_view text, std::string_view ending) {
  // An editor or a full disk may have left the last line open.
  const off_t size = lseek(descriptor, 0, SEEK_END);
  char last = '\n';
  if (size > 0 && pread(descriptor, &last, 1, size - 1) != 1) return errno;
  char newline = '\n';
  std::array<iovec, 3> pieces{{{&newline, last == '\n' ? 0U : 1U},
                               {const_cast<char*>(text.data()), text.size()},
                               {const_cast<char*>(ending.data()), ending.size()}}};
  const ssize_t written = writev(descriptor, pieces.data(), pieces.size());
  if (written < 0) return errno;
  return static_cast<size_t>(written) == pieces[0].iov_len + text.size() + ending.size() ? 0 : ENOSPC;
}

// musl's ioctl takes the request as an int, which these do not fit.
bool exchange_flags(int descriptor, unsigned long request, int& flags) {
  return syscall(SYS_ioctl, long{descriptor}, request, &flags) == 0;
}

}  // namespace

std::string_view read_line(const char* path, std::span<char> buffer) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const ssize_t size = read(descriptor, buffer.data(), buffer.size());
  close(descriptor);
  std::string_view text(buffer.data(), size > 0 ? static_cast<size_t>(size) : 0);
  if (text.ends_with('\n')) text.remove_suffix(1);
  return text;
}

bool resolve_path(std::string_view base, std::string_view path, Path& resolved) {
  if (path.empty()) return resolved.assign({base});
  return path.front() == '/' ? resolved.assign({path}) : resolved.assign({base, "/", path});
}

// In place: the result never overtakes the part that is still to be read.
void normalise(Path& path) {
  char* const text = path.data();
  if (text[0] != '/') return;
  size_t size = 0;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view name = take_item(rest, '/');
    if (name == "..") {
      size = before_last({text, size}, '/').size();
    } else if (!name.empty() && name != ".") {
      text[size++] = '/';
      std::char_traits<char>::move(text + size, name.data(), name.size());
      size += name.size();
    }
  }
  path.assign({{text, std::max<size_t>(size, 1)}});
}

void follow_link(Path& absolute_path, Path& scratch) {
  const ssize_t size = readlink(absolute_path.c_str(), scratch.data(), Path::kCapacity);
  if (size > 0)
    resolve_path(before_last(absolute_path, '/'), {scratch.data(), static_cast<size_t>(size)}, absolute_path);
}

int make_directories(Path& path) {
  const auto make = [&] { return mkdir(path.c_str(), 0777) == 0 || errno == EEXIST ? 0 : errno; };
  if (const int error = make(); error != ENOENT) return error;
  for (char* end = path.data() + 1; *end != '\0'; ++end) {
    if (*end != '/') continue;
    *end = '\0';
    const int error = make();
    *end = '/';
    if (error != 0) return error;
  }
  return make();
}

bool is_safe_to_map(const Path& directory) {
  struct statfs status{};
  if (statfs(directory.c_str(), &status) != 0) return false;
  switch (static_cast<uint32_t>(status.f_type)) {
    case EXT4_SUPER_MAGIC:
    case kXfs:
    case TMPFS_MAGIC:
    case kOverlayFs: return true;
    default: return false;
  }
}

bool switch_off_copy_on_write(int descriptor) {
  struct statfs status{};
  int flags = 0;
  if (fstatfs(descriptor, &status) != 0 || std::cmp_not_equal(status.f_type, kOverlayFs) ||
      !exchange_flags(descriptor, FS_IOC_GETFLAGS, flags)) {
    return true;
  }
  // btrfs refuses the flag until the file has lost any choice of compression that it inherited.
  if (int plain = flags & ~(FS_COMPR_FL | FS_NOCOMP_FL); plain != flags) {
    if (!exchange_flags(descriptor, FS_IOC_SETFLAGS, plain)) return false;
    flags = plain;
  }
  flags |= FS_NOCOW_FL;
  // A file system that writes in place refuses the flag, or drops it.
  const bool has_flag = exchange_flags(descriptor, FS_IOC_SETFLAGS, flags) &&
                        exchange_flags(descriptor, FS_IOC_GETFLAGS, flags) && (flags & FS_NOCOW_FL) != 0;
  // Older kernels demand free space for a store into a mapping even when the file has the flag.
  utsname system{};
  return !has_flag || (uname(&system) == 0 && strverscmp(&system.release[0], "6.17") >= 0);
}

int reserve_blocks(int descriptor, uint64_t offset, size_t size) {
  int error = 0;
  do {
    error = posix_fallocate(descriptor, static_cast<off_t>(offset), static_cast<off_t>(size));
  } while (error == EINTR);
  struct stat status{};
  if (error != 0 || fstat(descriptor, &status) != 0) return error;
  return static_cast<uint64_t>(status.st_blocks) * kStatBlockSize >= offset + size ? 0 : EOPNOTSUPP;
}

int append_line(const Path& path, std::string_view text, std::string_view ending) {
  int descriptor = -1;
  // The process that had the lock may have removed the file.
  for (struct stat status{}; status.st_nlink == 0;) {
    if (descriptor >= 0) close(descriptor);
    descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0) return errno;
    try_to_lock(descriptor);
    if (fstat(descriptor, &status) != 0) break;
  }
  int error = append_whole(descriptor, text, ending);
  withdraw_signal_for(error);
  // A fork on another thread may have copied the descriptor, and the lock would live on with it.
  flock(descriptor, LOCK_UN);
  if (close(descriptor) != 0 && error == 0) error = errno;
  return error;
}

}  // namespace extrae::platform
