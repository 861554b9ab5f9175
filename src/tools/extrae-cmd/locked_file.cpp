#include "tools/extrae-cmd/locked_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace extrae::shell {

LockedFile::LockedFile(std::string path, int flags) : path_(std::move(path)) {
  // The process that had the lock may have removed the file.
  for (struct stat status{}; status.st_nlink == 0;) {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = open(path_.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
    if (descriptor_ < 0) fail("cannot open ");
    if (flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &status) != 0) fail("cannot lock ");
  }
}

LockedFile::~LockedFile() { close(descriptor_); }

void LockedFile::read_at(uint64_t offset, std::span<std::byte> bytes) const {
  if (pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) < 0) fail("cannot read ");
}

void LockedFile::write_at(uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) fail("cannot write ");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

uint64_t LockedFile::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail("cannot read ");
  return status.st_size;
}

bool LockedFile::truncate(uint64_t size) const {
  return ftruncate(descriptor_, static_cast<off_t>(size)) == 0;
}

void LockedFile::remove() const {
  if (unlink(path_.c_str()) != 0) fail("cannot remove ");
}

void LockedFile::fail(const char* action) const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), action + path_);
}

}  // namespace extrae::shell
