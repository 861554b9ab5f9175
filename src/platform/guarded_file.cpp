#include "platform/guarded_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "platform/file_system.h"
#include "platform/host_guard.h"

namespace extrae::platform {
namespace {

// Keeps out of the numbers that hosts count on: 0 to 2 above all, where their output would land in our
// file. Past 63 the kernel would have to grow the table, which stalls a threaded process.
int open_out_of_the_way(const char* path, int flags, mode_t mode) {
  const int opened = open(path, flags | O_RDWR | O_CLOEXEC, mode);
  if (opened < 0) return opened;
  int moved = fcntl(opened, F_DUPFD_CLOEXEC, 56);
  if (moved < 0 && opened > STDERR_FILENO) return opened;
  if (moved < 0) moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int error = errno;
  close(opened);
  errno = error;
  return moved;
}

iovec rest_of(std::span<const std::byte> bytes, size_t done) {
  done = std::min(done, bytes.size());
  return {.iov_base = const_cast<std::byte*>(bytes.data()) + done, .iov_len = bytes.size() - done};
}

void zero_range(int descriptor, uint64_t offset, size_t size) {
  static constinit std::array<char, 4096> zeros{};
  for (size_t done = 0; done < size; done += zeros.size()) {
    const size_t count = std::min(zeros.size(), size - done);
    if (pwrite(descriptor, zeros.data(), count, static_cast<off_t>(offset + done)) < 0) {
      withdraw_signal_for(errno);
      return;
    }
  }
}

}  // namespace

int GuardedFile::create(TextParts path, mode_t mode) {
  if (!path_.assign(path)) return ENAMETOOLONG;
  const int descriptor = open_out_of_the_way(path_.c_str(), O_CREAT | O_EXCL, mode);
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) return errno;
  device_ = status.st_dev;
  inode_ = status.st_ino;
  descriptor_ = descriptor;
  return 0;
}

bool GuardedFile::refers_to_this_file(int descriptor) const {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && status.st_dev == device_ && status.st_ino == inode_;
}

int GuardedFile::usable_descriptor() {
  const int current = descriptor_;
  if (current < 0) {
    errno = EBADF;
    return -1;
  }
  if (refers_to_this_file(current)) return current;
  const int reopened = open_out_of_the_way(path_.c_str(), 0, 0);
  if (reopened < 0) return -1;
  if (!refers_to_this_file(reopened)) {
    ::close(reopened);
    errno = ESTALE;
    return -1;
  }
  // If two threads get here at once, one descriptor stays open unused. Closing it is not safe: it may have
  // the old number, which a third thread has just found good.
  descriptor_ = reopened;
  return reopened;
}

int GuardedFile::write_at(uint64_t offset, std::span<const std::byte> head, std::span<const std::byte> body) {
  const int descriptor = usable_descriptor();
  if (descriptor < 0) return errno;
  for (size_t done = 0; done < head.size() + body.size();) {
    const std::array pieces{rest_of(head, done), rest_of(body, done - std::min(done, head.size()))};
    const ssize_t written =
        pwritev(descriptor, pieces.data(), pieces.size(), static_cast<off_t>(offset + done));
    if (written > 0) {
      done += static_cast<size_t>(written);
    } else if (written == 0 || errno != EINTR) {
      const int error = written == 0 ? ENOSPC : errno;
      withdraw_signal_for(error);
      zero_range(descriptor, offset, done);
      return error;
    }
  }
  return 0;
}

int GuardedFile::reserve_and_map(uint64_t offset, size_t size, void*& mapping) {
  const int descriptor = usable_descriptor();
  if (descriptor < 0) return errno;
  if (offset == 0 && !switch_off_copy_on_write(descriptor)) return EOPNOTSUPP;
  int error = reserve_blocks(descriptor, offset, size);
  withdraw_signal_for(error);
  if (error == 0) {
    mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, static_cast<off_t>(offset));
    if (mapping != MAP_FAILED) return 0;
    error = errno;
  }
  mapping = nullptr;
  // Part of the range may have been reserved, and the host needs that space more than we do.
  if (ftruncate(descriptor, static_cast<off_t>(offset)) != 0) withdraw_signal_for(errno);
  return error;
}

void GuardedFile::mark_in_use() { flock(usable_descriptor(), LOCK_EX | LOCK_NB); }

int GuardedFile::close() {
  const int descriptor = descriptor_.exchange(-1);
  if (descriptor < 0 || !refers_to_this_file(descriptor)) return 0;
  struct stat status{};
  const bool deleted = fstat(descriptor, &status) == 0 && status.st_nlink == 0;
  if (::close(descriptor) != 0 && errno != EINTR) return errno;
  return deleted ? ENOENT : 0;
}

void GuardedFile::remove() {
  if (inode_ != 0) unlink(path_.c_str());
  close();
  inode_ = 0;
}

}  // namespace extrae::platform
