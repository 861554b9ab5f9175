#include "offline/io/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "offline/io/findings.h"
#include "shared/platform/environment.h"

namespace extrae::io {
namespace {

std::filesystem::path temporary_directory() {
  for (const char* variable : {"MPI2PRV_TMP_DIR", "TMPDIR"}) {
    if (const std::string_view value = platform::variable(variable); !value.empty()) return value;
  }
  return "/tmp";
}

}  // namespace

void throw_system_error(std::string_view action, const std::filesystem::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw Error(std::string(action) + " " + path.string() + ": " + reason);
}

File File::open(const std::filesystem::path& path) {
  File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
  struct stat status{};
  if (file.descriptor_ < 0 || fstat(file.descriptor_, &status) != 0) throw_system_error("cannot read", path);
  if (!S_ISREG(status.st_mode)) throw Error("cannot read " + path.string() + ": it is not a regular file");
  return file;
}

File File::open_locked(const std::filesystem::path& path, int flags, bool needs_lock) {
  while (true) {
    File file(::open(path.c_str(), O_RDWR | O_CLOEXEC | flags, 0666), path);
    if (file.descriptor_ < 0) throw_system_error("cannot change", path);
    if (flock(file.descriptor_, LOCK_EX) != 0 && needs_lock) throw_system_error("cannot lock", path);
    // The process that had the lock may have removed the file.
    if (struct stat status{}; fstat(file.descriptor_, &status) != 0 || status.st_nlink > 0) return file;
  }
}

File File::create(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) throw_system_error("cannot create a file in", absolute(path).parent_path());
  return {descriptor, path};
}

File File::temporary() {
  const std::filesystem::path directory = temporary_directory();
  std::string name = directory / "extrae-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) throw_system_error("cannot create a temporary file (set TMPDIR) in", directory);
  unlink(name.c_str());
  return {descriptor, "a temporary file (set TMPDIR) in " + directory.string()};
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  name_.swap(other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

size_t File::read_some(uint64_t offset, std::span<std::byte> buffer) const {
  size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count =
        pread(descriptor_, buffer.data() + done, buffer.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_system_error("cannot read", name_);
    if (count > 0) done += static_cast<size_t>(count);
  }
  return done;
}

void File::read(uint64_t offset, std::span<std::byte> buffer) const {
  if (read_some(offset, buffer) != buffer.size()) {
    throw Error(name_.string() + " got shorter while it was being read, at offset " + std::to_string(offset));
  }
}

void File::write(uint64_t offset, std::span<const std::byte> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) throw_system_error("cannot write", name_);
    if (count > 0) done += static_cast<size_t>(count);
  }
}

uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_system_error("cannot read", name_);
  return static_cast<uint64_t>(status.st_size);
}

bool File::truncate(uint64_t size) const { return ftruncate(descriptor_, static_cast<off_t>(size)) == 0; }

bool File::is_locked_by_another() const {
  if (flock(descriptor_, LOCK_SH | LOCK_NB) != 0) return errno == EWOULDBLOCK;
  flock(descriptor_, LOCK_UN);
  return false;
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR)
    throw_system_error("cannot write", name_);
}

}  // namespace extrae::io
