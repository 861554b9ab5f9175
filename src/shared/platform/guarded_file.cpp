#include "shared/platform/guarded_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include "shared/platform/file_system.h"
#include "shared/platform/host_guard.h"

namespace extrae::platform {
namespace {

int open_out_of_the_way(const char* path, int flags, mode_t mode) {
  return move_out_of_the_way(open(path, flags | O_RDWR | O_CLOEXEC, mode));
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

// Past 63 the kernel would have to grow the table, which stalls a threaded process.
int move_out_of_the_way(int descriptor) {
  if (descriptor < 0) return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, 56);
  if (moved < 0 && descriptor > STDERR_FILENO) return descriptor;
  if (moved < 0) moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int error = errno;
  close(descriptor);
  errno = error;
  return moved;
}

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
  if (is_marked_in_use_) flock(reopened, LOCK_EX | LOCK_NB);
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

int GuardedFile::reserve(uint64_t offset, uint64_t size) {
  // Not posix_fallocate, which would fall back on writing to every block.
  if (fallocate(usable_descriptor(), 0, static_cast<off_t>(offset), static_cast<off_t>(size)) == 0) return 0;
  const int error = errno;
  withdraw_signal_for(error);
  return error == ENOSPC || error == EDQUOT || error == EFBIG ? error : 0;
}

void GuardedFile::discard(uint64_t offset, uint64_t size) {
  fallocate(usable_descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(size));
}

void GuardedFile::truncate(uint64_t size) {
  if (ftruncate(usable_descriptor(), static_cast<off_t>(size)) != 0) withdraw_signal_for(errno);
}

void GuardedFile::mark_in_use() {
  is_marked_in_use_ = true;
  flock(usable_descriptor(), LOCK_EX | LOCK_NB);
}

void GuardedFile::mark_unused() { flock(usable_descriptor(), LOCK_UN); }

int GuardedFile::rename(const Path& path) {
  if (::rename(path_.c_str(), path.c_str()) != 0) return errno;
  path_ = path;
  return 0;
}

int GuardedFile::move_to_copy(TextParts path, mode_t mode) {
  const int original = usable_descriptor();
  if (original < 0) return errno;
  if (const int error = create(path, mode)) return error;
  if (is_marked_in_use_) mark_in_use();
  off_t offset = 0;
  ssize_t copied = 1;
  while (copied > 0) copied = sendfile(descriptor_, original, &offset, size_t{1} << 30);
  const int error = copied < 0 ? errno : 0;
  withdraw_signal_for(error);
  ::close(original);
  return error;
}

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
