// A real file system that runs out of room.
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>

#include "support/progress.h"
#include "support/scenario.h"
#include "system/campaign/judge.h"
#include "system/campaign/writers.h"

using namespace test;

namespace {

bool can_mount() { return Sandbox().can("unshare -rm mount -t tmpfs none .", "mount a file system"); }

std::string on_small_disk(int64_t kibibytes, const std::string& script) {
  return "mkdir -p small; unshare -rm bash -ec 'mount -t tmpfs -o size=" + std::to_string(kibibytes) +
         "k none small; " + script + "'";
}

// As another program would, while the writers take their share.
void take_all_but(int64_t bytes) {
  const int ballast = open("small/ballast", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  struct statvfs disk{};
  int64_t size = 0;
  do {
    if (fstatvfs(ballast, &disk) != 0) std::abort();
    size = static_cast<int64_t>(disk.f_bavail * disk.f_frsize) - bytes;
  } while (size > 0 && posix_fallocate(ballast, 0, size) == ENOSPC);
  close(ballast);
}

}  // namespace

// SHAPES STEPS [STEP_THAT_FILLS BYTES_LEFT STEP_THAT_FREES]
TRACED_PROGRAM(write_while_the_disk_fills) {
  std::vector<Fault> faults;
  const int64_t steps = std::stoll(arguments.at(1));
  if (arguments.size() > 2) {
    faults.push_back({std::stoll(arguments[2]), [&] { take_all_but(std::stoll(arguments.at(3))); }});
    const int64_t freeing = std::stoll(arguments.at(4));
    if (freeing <= steps) faults.push_back({freeing, [] { unlink("small/ballast"); }});
  }
  Extrae_init();
  start_writers(map_progress<Ledger>(), arguments[0], steps, faults);
}

TEST_CASE("campaign: disk-full-recording") {
  if (!can_mount()) return;
  play("disk-full-recording", campaign_size() / 4, [](Round& round) {
    constexpr int64_t kSteps = 60'000;
    const int64_t filling = round.of_any_magnitude(1, kSteps / 2) - 1;
    const int64_t left = round.one_in(2) ? 0 : round.between(0, 500'000);
    const int64_t freeing = round.between(filling, 2 * kSteps);
    const std::string settings = round.buffer_settings();
    const std::string program = "scenario write_while_the_disk_fills " + round.shapes("enft") +
                                words({kSteps, filling, left, freeing});
    const Result result =
        round.run(on_small_disk(16'384, settings + "EXTRAE_ON=1 EXTRAE_DIR=small " + program +
                                            "; rm -f small/ballast; cp -r small/* ."));
    demand(result.out.empty() && count_lines(result.err) <= 2,
           "the program said: " + result.out + result.err);
    if (result.err.find("No space left on device") != std::string::npos) round.count("met the full disk");
    judge_trace(round, Promise::kKeptOrCounted);
  });
}

// The disk is full from some time after the recording has three blocks, and before it has them all.
TEST_CASE("campaign: disk-full-bounded") {
  if (!can_mount()) return;
  play("disk-full-bounded", campaign_size() / 8, [](Round& round) {
    constexpr int64_t kSteps = 100'000;
    const int64_t filling = round.between(30'000, 40'000);
    const std::string program =
        "scenario write_while_the_disk_fills n" + round.shapes("enf") +
        words({kSteps, filling, round.between(0, 100'000), round.between(filling, 2 * kSteps)});
    const Result result =
        round.run(on_small_disk(16'384, "EXTRAE_ON=1 EXTRAE_MAX_SIZE=8M EXTRAE_DIR=small " + program +
                                            "; rm -f small/ballast; cp -r small/* ."));
    demand(result.out.empty() && count_lines(result.err) <= 1,
           "the program said: " + result.out + result.err);
    if (!result.err.empty()) round.count("met the full disk");
    judge_trace(round, Promise::kNewest);
  });
}

TEST_CASE("campaign: disk-full-merging") {
  if (!can_mount()) return;
  Texts formats{"prv", "prv.gz", "pftrace", "html"};
  const Sandbox other_run;
  other_run.succeed("EXTRAE_ON=1 scenario write_while_the_disk_fills e 1");
  if (other_run.run("extrae merge . -o a.otf2").status == 0) formats.emplace_back("otf2");
  play("disk-full-merging", campaign_size() / 4, [&](Round& round) {
    const std::string name = "merged." + formats.at(round.number() % formats.size());
    const std::string shapes = round.shapes("enrf");
    round.run("EXTRAE_ON=1 scenario write_while_the_disk_fills " + shapes +
              words({round.of_any_magnitude(2000, 40'000)}));
    std::istringstream sizes(round
                                 .run("cksum set-0/* >sums; { extrae merge . -o whole/" + name +
                                      " && extrae merge '" + other_run.directory().string() +
                                      "' -o earlier/" + name +
                                      "; } >/dev/null && du -sk earlier whole | cut -f1")
                                 .out);
    int64_t taken = 0;
    int64_t needed = 0;
    demand(static_cast<bool>(sizes >> taken >> needed), "du gave no sizes");
    // An OTF2 anchor file has a random number in it.
    const Result result = round.run(on_small_disk(
        taken + round.between(0, needed * 5 / 4),
        "cp -r earlier/* small; if TMPDIR=small extrae merge . -o small/" + name +
            R"( >/dev/null; then diff -r -x "*.otf2" whole small; echo written; else [ $? = 1 ]; diff -r earlier small; fi)"));
    const bool is_written = result.out == "written\n";
    demand(is_written || result.err.find("No space left on device") != std::string::npos,
           "a failed merge said: " + result.err);
    round.count(is_written ? "had room and were whole" : "failed and left the earlier output");
    round.run("cksum set-0/* | cmp - sums");
    judge_trace(round, Promise::kExact);
  });
}
