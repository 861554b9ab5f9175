#include "host/runtime/ended_recordings.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <span>

#include "shared/format/block.h"
#include "shared/format/file_header.h"
#include "shared/platform/clock.h"
#include "shared/platform/file_system.h"
#include "shared/platform/pages.h"
#include "shared/platform/text.h"

namespace extrae::runtime {
namespace {

using config::Setting;

// Room is counted in parts of a bound. A recording takes at least one, and at most a whole bound.
constexpr uint64_t kPartsInBound = 16;
// So that the start of a process stays quick, the lines before these are left alone.
constexpr size_t kMostLines = 4096;

struct Ended {
  std::span<char> line;  // of the list
  uint64_t written_ns;
  uint64_t parts;
};

// A fork on another thread may have copied the descriptor, and the lock would live on with it.
void unlock_and_close(int descriptor) {
  flock(descriptor, LOCK_UN);
  close(descriptor);
}

class Removal {
 public:
  void start(const config::Settings& settings, std::string_view directory, std::string_view host) {
    max_size_ = settings.number(Setting::kMaxSize);
    max_age_ns_ = settings.number(Setting::kMaxAge);
    kept_ = settings.number(Setting::kKeepEnded);
    directory_ = directory;
    host_ = host;
  }

  // Returns the length of what is left of the list.
  size_t apply_to(std::span<char> list) {
    auto lines = static_cast<size_t>(std::ranges::count(list, '\n'));
    if (lines <= kept_) return list.size();
    uint64_t parts = 0;
    for (std::string_view rest(list.data(), list.size()); lines > 0; --lines) {
      const std::string_view line = platform::take_item(rest, '\n');
      Ended& next = ended_[count_];
      next.line = list.subspan(line.data() - list.data(), line.size() + 1);
      if (lines <= kMostLines && read_header(next) && has_ended(next)) parts += ended_[count_++].parts;
    }
    if (parts > kept_ * kPartsInBound) remove_unless_read(parts);
    return std::ranges::remove(list, '\0').begin() - list.begin();
  }

 private:
  // The directory may have been moved or copied, so only the file's name is taken from the list.
  bool read_header(const Ended& ended) {
    const std::string_view name = platform::after_last({ended.line.data(), ended.line.size()}, '/');
    const std::string_view stem = platform::before_last(name, '.');
    data_.assign({directory_, "/", stem, format::kDataExtension});
    const int file = open(data_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    const bool is_read = read(file, &header_, sizeof header_) == sizeof header_ && fstat(file, &status_) == 0;
    close(file);
    header_.host.back() = header_.live_directory.back() = '\0';
    live_.assign({directory_, "/", stem, format::kLiveExtension});
    if (header_.live_directory[0] != '\0' && access(live_.c_str(), F_OK) != 0)
      live_.assign({header_.live_directory.data(), "/", stem, format::kLiveExtension});
    // A part of a parallel job would be of little use.
    return is_read && header_.magic == format::kDataMagic && header_.version == format::kBoundedVersion &&
           header_.status.task == format::kNoTask;
  }

  // For the one whose header was just read. If it has, this fills in the rest of `ended`.
  bool has_ended(Ended& ended) {
    ended.written_ns = platform::modified_ns(status_);
    uint64_t size = status_.st_size;
    const int live = open(live_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (live >= 0) {
      const bool is_unused = flock(live, LOCK_SH | LOCK_NB) == 0 && fstat(live, &status_) == 0;
      unlock_and_close(live);
      if (!is_unused) return false;
      ended.written_ns = std::max(ended.written_ns, platform::modified_ns(status_));
      size += status_.st_size;
    } else if (header_.status.end_ticks == 0) {
      const bool is_gone =
          host_ == header_.host.data() && kill(static_cast<pid_t>(header_.pid), 0) != 0 && errno == ESRCH;
      if (!is_gone) return false;
    }
    const bool is_past_age = max_age_ns_ != 0 && ended.written_ns + max_age_ns_ < platform::wall_ns();
    const uint64_t parts = max_size_ != 0 ? size * kPartsInBound / max_size_ + 1 : 1;
    ended.parts = is_past_age ? kPartsInBound : std::min(parts, kPartsInBound);
    return true;
  }

  // A command that reads the files has a shared lock on their directory.
  void remove_unless_read(uint64_t parts) {
    data_.assign({directory_});
    const int directory = open(data_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return;
    if (flock(directory, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
      while (parts > kept_ * kPartsInBound) parts -= remove_oldest();
    }
    unlock_and_close(directory);
  }

  // Returns its parts.
  uint64_t remove_oldest() {
    Ended& oldest = *std::ranges::min_element(std::span(ended_).first(count_), {}, &Ended::written_ns);
    if (read_header(oldest) && unlink(data_.c_str()) == 0) {
      unlink(live_.c_str());
      std::ranges::fill(oldest.line, '\0');
    }
    oldest.written_ns = UINT64_MAX;
    return oldest.parts;
  }

  uint64_t max_size_;
  uint64_t max_age_ns_;
  uint64_t kept_;
  std::string_view directory_;
  std::string_view host_;
  platform::Path data_;
  platform::Path live_;
  format::FileHeader header_;
  struct stat status_;
  size_t count_ = 0;
  std::array<Ended, kMostLines> ended_;
};

}  // namespace

void remove_ended_recordings(const config::Settings& settings, const platform::Path& list,
                             std::string_view raw_directory, std::string_view host) {
  if (settings.number(Setting::kMaxSize) == 0 && settings.number(Setting::kMaxAge) == 0) return;
  const int file = open(list.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  struct stat status{};
  if (flock(file, LOCK_EX | LOCK_NB) == 0 && fstat(file, &status) == 0) {
    const size_t size = status.st_size;
    if (void* pages = platform::allocate_pages(sizeof(Removal) + size)) {
      auto* removal = new (pages) Removal;
      char* text = static_cast<char*>(pages) + sizeof(Removal);
      removal->start(settings, raw_directory, host);
      const auto left = read(file, text, size) == status.st_size
                            ? static_cast<ssize_t>(removal->apply_to({text, size}))
                            : status.st_size;
      [[maybe_unused]] const bool is_struck =
          left < status.st_size && pwrite(file, text, left, 0) == left && ftruncate(file, left) == 0;
      platform::free_pages(pages, sizeof(Removal) + size);
    }
  }
  unlock_and_close(file);
}

}  // namespace extrae::runtime
