// An open file that is read and written by offset. Every failure throws an Error that names it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace extrae::io {

// Adds errno's text.
[[noreturn]] void throw_system_error(std::string_view action, const std::filesystem::path& path);

class File {
 public:
  // Refuses anything but a regular file, since a pipe could block for ever.
  static File open(const std::filesystem::path& path);
  // For changing in place. Waits for the lock, which lasts until the file is closed.
  // `flags` are added to O_RDWR. Some file systems have no locks, which is an Error only if `needs_lock`.
  static File open_locked(const std::filesystem::path& path, int flags = 0, bool needs_lock = false);
  static File create(const std::filesystem::path& path);
  // Has no name, so it cannot be left behind.
  static File temporary();

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  // Fills `buffer` unless the file ends first, and returns the count.
  size_t read_some(uint64_t offset, std::span<std::byte> buffer) const;
  void read(uint64_t offset, std::span<std::byte> buffer) const;
  void write(uint64_t offset, std::span<const std::byte> bytes) const;
  uint64_t size() const;
  // False if it could not.
  bool truncate(uint64_t size) const;
  bool is_locked_by_another() const;
  // Network file systems report write errors here.
  void close();

  const std::filesystem::path& name() const { return name_; }
  // For messages, when the file is written under another name.
  void call_it(std::filesystem::path name) { name_ = std::move(name); }

 private:
  File(int descriptor, std::filesystem::path name) : descriptor_(descriptor), name_(std::move(name)) {}

  int descriptor_;
  std::filesystem::path name_;
};

template <typename T>
std::span<std::byte> writable_bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

}  // namespace extrae::io
