#include "shared/platform/process_facts.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "shared/platform/clock.h"
#include "shared/platform/file_system.h"
#include "shared/platform/newer_kernels.h"
#include "shared/platform/text.h"

namespace extrae::platform {
namespace {

template <typename Text>
Text read_text(const char* path) {
  std::array<char, 128> buffer{};
  Text text;
  text.assign({read_line(path, buffer)});
  return text;
}

}  // namespace

uint64_t stat_field(std::string_view line, int field) {
  std::string_view rest = after_last(line, ')');
  for (int skipped = 2; skipped < field; ++skipped) take_item(rest, ' ');
  return number_in(rest);
}

ProcessFacts process_facts(pid_t pid) {
  FixedText<48> path;
  path.assign({"/proc/", decimal(static_cast<uint64_t>(pid)), "/stat"});
  std::array<char, 512> buffer{};
  const std::string_view line = read_line(path.c_str(), buffer);
  ThreadName name;
  std::string_view head = before_last(line, ')');
  head.remove_prefix(head.find('(') + 1);
  name.assign({head});
  return {
      .name = name, .parent = static_cast<pid_t>(stat_field(line, 4)), .start_time = stat_field(line, 22)};
}

FixedText<48> boot_id() { return read_text<FixedText<48>>("/proc/sys/kernel/random/boot_id"); }

uint64_t pid_namespace_id() {
  struct stat status{};
  return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

FixedText<128> clock_offsets() { return read_text<FixedText<128>>("/proc/self/timens_offsets"); }

ThreadName this_thread_name() {
  std::array<char, 16> buffer{};
  prctl(PR_GET_NAME, buffer.data());
  ThreadName name;
  name.assign({buffer.data()});
  return name;
}

ThreadName process_name() { return read_text<ThreadName>("/proc/self/comm"); }

uint32_t this_thread_id() { return static_cast<uint32_t>(syscall(SYS_gettid)); }

pid_t this_process_id() { return static_cast<pid_t>(syscall(SYS_getpid)); }

bool has_had_children() {
  rusage children{};
  return getrusage(RUSAGE_CHILDREN, &children) == 0 && children.ru_minflt != 0;
}

uint64_t birth_wall_ns() {
  constexpr int64_t kSecond = 1'000'000'000;
  const auto tick = static_cast<int64_t>(process_facts(this_process_id()).start_time);
  timespec up{};
  if (tick == 0 || syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &up) != 0) return UINT64_MAX;
  return wall_ns() - (up.tv_sec * kSecond + up.tv_nsec - (tick + 1) * (kSecond / sysconf(_SC_CLK_TCK)));
}

uint64_t random_number() {
  uint64_t number = 0;
  if (syscall(SYS_getrandom, &number, sizeof number, kRandomWithoutWaiting) == sizeof number) return number;
  return wall_ns() * 0x9E3779B97F4A7C15U + this_thread_id();
}

}  // namespace extrae::platform
