// Where the live file goes on each file system, and what is left when it is not beside the data file.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

// Runs `script` in a mount namespace, where the directory `overlay` lies over the file system `disk`.
std::string over(const std::string& mount_disk, const std::string& script) {
  return "PATH=$PATH:/usr/sbin:/sbin; mkdir disk overlay tmp; export TMPDIR=$PWD/tmp EXTRAE_ON=1 "
         "EXTRAE_DIR=overlay\n"
         "unshare -m bash -ec '" +
         mount_disk + R"(; mkdir disk/{lower,upper,work}
         mount -t overlay -o lowerdir=disk/lower,upperdir=disk/upper,workdir=disk/work overlay overlay
         )" +
         script + "'";
}

constexpr const char* kBtrfs =
    "truncate -s 120M image; mkfs.btrfs -q image >/dev/null; mount -o loop image disk";
constexpr const char* kExt4 = "truncate -s 16M image; mkfs.ext4 -q image; mount -o loop image disk";
constexpr const char* kTmpfs = "mount -t tmpfs none disk";

bool can_mount(const char* disk) { return Sandbox().can(over(disk, "true"), std::string("run: ") + disk); }

}  // namespace

// COMMAND to run between the two halves. It then dies, and so leaves its live file.
TRACED_PROGRAM(record_around) {
  emit_range(1000, 1, 100);
  if (std::system(arguments.at(0).c_str()) != 0) std::abort();  // NOLINT(cert-env33-c): it is the test's own
  emit_range(1000, 101, 200);
  std::raise(SIGKILL);
}

TEST_CASE("on overlayfs over btrfs a full disk does not kill the host") {
  if (!can_mount(kBtrfs)) return;
  // The runtime chooses by the kernel's version, which setarch makes look old.
  for (const std::string start : {"", "chattr +c disk/upper;", "setarch --uname-2.6"}) {
    CAPTURE(start);
    const Sandbox sandbox;
    sandbox.write("fill",
                  "sync -f disk; for n in 1 2 3 4 5 6; do dd if=/dev/zero of=disk/$n bs=4k; sync -f disk; "
                  "done 2>/dev/null; true");
    const Result run = sandbox.succeed(over(kBtrfs, start + R"( scenario record_around "sh fill" || echo $?
      ls tmp | wc -l; cp -r overlay/* .)"));
    CHECK(run.out.starts_with(start.starts_with("setarch") ? "137\n1\n" : "137\n"));
    CHECK(values_of(sandbox.merge(), 1000) == range(1, 200));
  }
}

TEST_CASE("in an ordinary container the live file stays beside the data file") {
  for (const char* disk : {kExt4, kTmpfs}) {
    if (!can_mount(disk)) continue;
    const Sandbox sandbox;
    sandbox.succeed(
        over(disk, "setarch --uname-2.6 scenario record_around true || cp -r overlay/* .; rmdir tmp"));
    CHECK(values_of(sandbox.merge(), 1000) == range(1, 200));
  }
}

// Prints the least and the most time that can lie between the events of type 1001.
TRACED_PROGRAM(pause_then_fill_buffers) {
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  define_type(1000, "Count");
  const int64_t before_first = now();
  Extrae_event(1001, 1);
  const int64_t after_first = now();
  usleep(100'000);
  const int64_t before_second = now();
  Extrae_event(1001, 2);
  dprintf(1, "%ld %ld\n", before_second - after_first, now() - before_first);
  emit_range(1000, 1, 100'000);
  std::raise(SIGKILL);
}

TEST_CASE("a data file whose live file is lost still has true times and its labels") {
  const Sandbox sandbox;
  const Result run = sandbox.run(
      "EXTRAE_ON=1 EXTRAE_CLOCK=counter EXTRAE_DIR=node EXTRAE_FINAL_DIR=. scenario pause_then_fill_buffers; "
      "rm node/*.live");
  REQUIRE(run.status == 0);
  const PrvFile trace = sandbox.merge();
  CHECK_HAS(trace.merger_said, "its last events are missing");
  CHECK(trace.type_names.at(1000) == "Count");
  const auto events = events_of(trace, 1001);
  const int64_t measured = events.at(1).time - events.at(0).time;
  constexpr int64_t kToleranceNs = 20'000;
  CHECK(measured >= std::stoll(run.out) - kToleranceNs);
  CHECK(measured <= std::stoll(run.out.substr(run.out.find(' '))) + kToleranceNs);
}

TEST_CASE(
    "a merge moves the live file of a dead process beside its data file and leaves that of a running one") {
  const Sandbox sandbox;
  sandbox.run(R"(EXTRAE_ON=1 EXTRAE_DIR=node EXTRAE_FINAL_DIR=. scenario record_around \
    'extrae merge . -o early.prv; ls node >during')");
  CHECK(values_of(sandbox.load("early.prv"), 1000) == range(1, 100));
  CHECK(sandbox.read("during").ends_with(".live\n"));
  CHECK(values_of(sandbox.merge(), 1000) == range(1, 200));
  sandbox.succeed("rmdir node; [[ $(stat -c %a set-0/*.live) == $(stat -c %a set-0/*.mpit) ]]");
  CHECK(values_of(sandbox.merge(), 1000) == range(1, 200));
}
