// The bytes of a plain or gzipped file, without a byte order mark, as a stream for RapidJSON.
#pragma once

#include <string>

#include "offline/io/input_file.h"
#include "offline/io/progress.h"

namespace extrae::readers::chrome {

class Source {
 public:
  Source(const std::filesystem::path& path, io::Progress& progress);

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names
  using Ch = char;
  // 0 at the end.
  char Peek() const { return *next_; }
  char Take() {
    const char taken = *next_;
    if (next_ == end_) [[unlikely]]
      return taken;
    if (++next_ == end_) [[unlikely]]
      read_block();
    return taken;
  }
  // In the unpacked data.
  size_t Tell() const { return offset_of_end_ - static_cast<size_t>(end_ - next_); }
  // The parser names these, but calls them only to parse in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*byte*/) {}
  static size_t PutEnd(char* /*begin*/) { return 0; }
  // NOLINTEND(readability-identifier-naming)

  // The reader holds nothing from before this point. It may go on for kMostEventBytes until the next call.
  void release() { released_ = Tell(); }
  std::string_view block() const { return {next_, end_}; }
  // Why a gzip file ended early, or empty.
  std::string damage() const { return input_.damage(); }

  // The path and the offset, for messages.
  std::string place(uint64_t offset) const;
  const std::string& path() const { return path_; }
  uint64_t file_size() const { return input_.file().size(); }

 private:
  void read_block();

  std::string path_;
  io::InputFile input_;
  io::Progress& progress_;

  std::string block_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  uint64_t offset_of_end_ = 0;
  uint64_t released_ = 0;
};

}  // namespace extrae::readers::chrome
