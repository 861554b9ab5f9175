#include "tools/extrae/output_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "shared/format/checksum.h"
#include "shared/format/output_lock.h"
#include "shared/platform/newer_kernels.h"
#include "shared/platform/process_facts.h"
#include "shared/platform/text.h"
#include "tools/extrae/output_names.h"

namespace extrae::cli {
namespace {

constexpr off_t kStart = sizeof(format::OutputUse);
// Enough for a million processes.
constexpr off_t kMostBytes = off_t{32} * 1024 * 1024;

template <typename Value>
void append(const Value& value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Zeros if the bytes end first.
template <typename Value>
Value take(std::string_view& bytes) {
  Value value{};
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  return value;
}

uint64_t checksum_of(std::string_view record) { return format::hash(record.substr(sizeof(uint64_t))); }

void store(int descriptor, uint64_t written_ns, bool is_whole, const std::map<uint64_t, uint64_t>& sizes,
           const std::vector<std::string>& outputs) {
  std::string record;
  append(format::LastMerge{0, written_ns, static_cast<uint32_t>(sizes.size()), is_whole ? 1U : 0U}, record);
  for (const auto& [file_id, size] : sizes) append(format::MergedFile{file_id, size}, record);
  for (const std::string& output : outputs) record.append(output).push_back('\0');
  const uint64_t checksum = checksum_of(record);
  std::memcpy(record.data(), &checksum, sizeof checksum);
  // After a failure the checksum is wrong, and the next merge removes nothing.
  [[maybe_unused]] const bool is_stored = pwrite(descriptor, record.data(), record.size(), kStart) > 0 &&
                                          ftruncate(descriptor, kStart + std::ssize(record)) == 0;
}

}  // namespace

OutputLock::OutputLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW)) {
  struct flock byte{};
  byte.l_type = F_WRLCK;
  byte.l_start = format::kMergeByte;
  byte.l_len = 1;
  // Before Linux 3.15 only a process can own a lock. Some file systems have none, and that need not stop us.
  if (fcntl(descriptor_, F_OFD_SETLKW, &byte) != 0 && errno == EINVAL) fcntl(descriptor_, F_SETLKW, &byte);
  load();
}

OutputLock::~OutputLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputLock::load() {
  std::string record(std::clamp(lseek(descriptor_, 0, SEEK_END) - kStart, off_t{0}, kMostBytes), '\0');
  if (record.size() < sizeof(format::LastMerge) ||
      pread(descriptor_, record.data(), record.size(), kStart) < 0)
    return;
  std::string_view rest = record;
  const auto last = take<format::LastMerge>(rest);
  if (last.checksum != checksum_of(record)) return;
  written_ns_ = last.written_ns;
  is_whole_ = last.is_whole != 0;
  for (uint32_t index = 0; index < last.file_count && !rest.empty(); ++index) {
    const auto file = take<format::MergedFile>(rest);
    sizes_[file.file_id] = file.size;
  }
  while (!rest.empty()) outputs_.emplace_back(platform::take_item(rest, '\0'));
}

bool OutputLock::has_holder() const {
  format::OutputUse use{};
  return pread(descriptor_, &use, sizeof use, 0) > 0 && use.holder_pid != 0 &&
         platform::process_facts(static_cast<pid_t>(use.holder_pid)).start_time == use.holder_start_time;
}

bool OutputLock::outputs_are_unchanged() const {
  if (outputs_.empty() || written_ns_ == 0) return false;
  return written_ns_ == format::kMergeBegun || cli::written_ns(outputs_.front()) == written_ns_;
}

bool OutputLock::is_of(const raw::Run& run) const {
  return std::ranges::any_of(run, [&](const raw::RawFile& file) { return sizes_.contains(file.file_id); });
}

bool OutputLock::had_more_than(const raw::Run& run) const {
  return std::ranges::count_if(run, [&](const raw::RawFile& file) { return sizes_.contains(file.file_id); }) <
         std::ssize(sizes_);
}

bool OutputLock::has_whole(const raw::RawFile& file) const {
  const auto merged = sizes_.find(file.file_id);
  return is_whole_ && merged != sizes_.end() && merged->second != 0;
}

bool OutputLock::has_current(const raw::RawFile& file) const {
  return has_whole(file) && sizes_.at(file.file_id) == extent_of(file);
}

void OutputLock::announce(const raw::Run& run, const std::vector<std::string>& outputs) const {
  std::map<uint64_t, uint64_t> sizes;
  for (const raw::RawFile& file : run) sizes[file.file_id] = 0;
  store(descriptor_, format::kMergeBegun, false, sizes, outputs);
}

void OutputLock::remember(const raw::Run& run, const raw::Run& ended, const std::vector<std::string>& outputs,
                          bool is_whole) {
  sizes_.clear();
  for (const raw::RawFile& file : run) sizes_[file.file_id] = 0;
  for (const raw::RawFile& file : ended) sizes_[file.file_id] = extent_of(file);
  outputs_ = outputs;
  written_ns_ = cli::written_ns(outputs.front());
  is_whole_ = is_whole;

  store(descriptor_, written_ns_, is_whole, sizes_, outputs);
}

}  // namespace extrae::cli
