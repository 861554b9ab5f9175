// A file that one process uses at a time. Failures throw std::system_error, with the path.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace extrae::shell {

class LockedFile {
 public:
  // Waits for its turn. `flags` are added to O_RDWR.
  LockedFile(std::string path, int flags);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  // What lies past the end is left as it was.
  void read_at(uint64_t offset, std::span<std::byte> bytes) const;
  void write_at(uint64_t offset, std::span<const std::byte> bytes) const;
  uint64_t size() const;
  // False if it could not.
  bool truncate(uint64_t size) const;
  void remove() const;

  const std::string& path() const { return path_; }

 private:
  [[noreturn]] void fail(const char* action) const;

  std::string path_;
  int descriptor_ = -1;
};

}  // namespace extrae::shell
