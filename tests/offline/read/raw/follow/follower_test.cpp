#include "offline/read/raw/follow/follower.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <fstream>
#include <random>
#include <thread>

#include "offline/read/raw/merged_regions.h"
#include "shared/format/attributes.h"
#include "shared/format/catalogue.h"
#include "support/scenario.h"

using namespace test;
using extrae::format::kFiberTrackBit;
using extrae::format::Tag;
using extrae::raw::FollowedCall;
using extrae::raw::Follower;
using extrae::raw::Loss;
using extrae::raw::RawFile;

namespace {

// It refuses the name "unwanted", and spells a call as NAME@BEGIN+DURATION/SELF.
class Heard : public extrae::raw::CallListener {
 public:
  bool follows(const RawFile& /*file*/) override { return true; }
  std::optional<uint32_t> number_of(std::string_view name) override {
    if (name == "unwanted") return std::nullopt;
    if (std::ranges::count(names_, name) == 0) names_.emplace_back(name);
    return std::ranges::find(names_, name) - names_.begin();
  }
  void finished(const RawFile& /*file*/, const FollowedCall& call) override {
    ++counts[names_[call.region]];
    if (calls.size() < 100) calls.push_back(spelt(call));
  }
  void lost(const RawFile& /*file*/, Loss loss) override { losses.insert(loss); }
  void ended(const RawFile& /*file*/, std::span<const FollowedCall> open) override {
    has_ended = true;
    for (const FollowedCall& call : open) never_finished.push_back(spelt(call));
  }

  std::map<std::string, uint64_t> counts;
  Texts calls;
  Texts never_finished;
  std::set<Loss> losses;
  bool has_ended = false;

 private:
  std::string spelt(const FollowedCall& call) const {
    return names_[call.region] + "@" + std::to_string(call.begin_ns - 1000) + "+" +
           std::to_string(call.duration_ns) + "/" + std::to_string(call.self_ns) +
           (call.is_recursive ? " again" : "") + (call.is_span ? " span" : "");
  }

  Texts names_;
};

Heard follow(SyntheticFile& file, uint64_t most_unread = UINT32_MAX) {
  const Sandbox sandbox;
  file.save(sandbox.directory());
  Heard heard;
  Follower(sandbox.directory(), heard, {most_unread, most_unread}).poll();
  return heard;
}

// Threads come and go, and pass on a span and a fiber.
void serve(int requests) {
  static const extrae_region_t request = Extrae_define_region("request", "", 0);
  static const extrae_region_t work = Extrae_define_region("work", "", 0);
  static std::atomic<uint64_t> fibers{0};
  const extrae_place_t fiber{EXTRAE_FIBER_TRACK(++fibers), 0, EXTRAE_CLOCK_NOW};
  for (int count = 0; count < requests; ++count) {
    const extrae_span_t span = Extrae_begin_span(request, 0, nullptr, 0);
    Extrae_enter_at(&fiber, Extrae_define_region("fiber", "", 0));
    std::thread([&] {
      for (int step = 0; step < (count % 10 == 0 ? 3000 : 10); ++step) {
        Extrae_enter(work);
        Extrae_event(1000, step);
        Extrae_leave(work);
      }
      Extrae_leave_at(&fiber, Extrae_define_region("fiber", "", 0));
      Extrae_end_span(span);
    }).join();
  }
}

}  // namespace

TEST_CASE("a follower gives calls their own time, and leaves out those that the merger does not measure") {
  SyntheticFile file = file_with_regions();
  file.define_region(9, "unwanted");
  uint64_t ticks = 1000;
  for (const int region : {1, 9, 2, 1, -1, -2, -9, 3, -2, -1, 2})
    file.record(1, ticks += 10, region > 0 ? Tag::kEnter : Tag::kLeave, std::abs(region));
  file.event(1, 1200, 1000, 1);
  const Heard heard = follow(file);
  CHECK(heard.calls == Texts{"a@40+10/10 again", "b@30+30/20", "a@10+90/60"});
  CHECK(heard.never_finished == Texts{"b@110+90/90"});
}

TEST_CASE("a follower orders the records of tracks, and pairs an end with the call that it names") {
  SyntheticFile file = file_with_regions();
  const uint64_t span = extrae::format::span_track(2, 1);
  file.on_track(2, 1020, kFiberTrackBit, inner_record(Tag::kLeave, 1));
  file.on_track(2, 1030, kFiberTrackBit, inner_record(Tag::kEnter, 1));
  file.on_track(2, 1050, span, inner_record(Tag::kLeave, 2));
  file.on_track(3, 1010, kFiberTrackBit, inner_record(Tag::kEnter, 1));
  file.on_track(3, 1015, span, inner_record(Tag::kEnter, 2));
  file.on_track(3, 1045, kFiberTrackBit, inner_record(Tag::kLeave, 1));
  for (const uint64_t ticks : {1001, 1002}) file.record(1, ticks, Tag::kEnter, 3);
  file.record(1, 1007, Tag::kLeaveCall, 3, packed(uint64_t{extrae::format::call_id(1001)}));
  file.record(1, 1009, Tag::kLeave, 3);
  Heard heard = follow(file);
  std::ranges::sort(heard.calls);
  CHECK(heard.calls == Texts{"a@10+10/10", "a@30+15/15", "b@15+35/35 span", "c@1+6/6", "c@2+7/7 again"});
}

TEST_CASE("a follower follows user functions on a virtual thread that moves") {
  SyntheticFile file(1);
  file.record(0, 1000, Tag::kFunctionAddress, 0, packed(extrae::format::FunctionAddress{0x10, 0, 0}) + "f");
  file.resume(2, 1005, 7);
  file.event(2, 1006, extrae::format::kUserFunctionType, 0);
  file.event(2, 1009, extrae::format::kUserFunctionType, 0);
  file.resume(3, 1001, 7);
  file.event(3, 1002, extrae::format::kUserFunctionType, 0x10);
  file.event(3, 1003, extrae::format::kUserFunctionType, 0x20);
  Heard heard = follow(file);
  std::ranges::sort(heard.calls);
  CHECK(heard.calls == Texts{"0x20@3+3/3", "f@2+7/4"});
}

TEST_CASE("a follower forgets the oldest of the calls that never end") {
  SyntheticFile file = file_with_regions();
  constexpr uint64_t kCalls = 300'000;
  for (uint64_t call = 1; call <= kCalls; ++call) {
    file.on_track(1, 1000 + call, extrae::format::span_track(1, call), inner_record(Tag::kEnter, 1));
    if (call < 10'000) file.record(1, 1000 + call, Tag::kEnter, 2);
    if (call % 1000 == 0) file.end_chunk(1);
  }
  file.on_track(1, 1010 + kCalls, extrae::format::span_track(1, kCalls), inner_record(Tag::kLeave, 1));
  const Heard heard = follow(file);
  CHECK(heard.calls == Texts{"a@300000+10/10 span"});
  CHECK(heard.never_finished.size() < kCalls / 2);
  CHECK(heard.losses == std::set{Loss::kTooManyOpen});
}

TEST_CASE("a follower gives only true calls from a file that grows, is damaged or is cut short") {
  const Sandbox sandbox;
  SyntheticFile file = file_with_regions();
  for (uint64_t call = 0; call < 40; ++call) {
    file.record(1, 1000 + 10 * call, Tag::kEnter, 1);
    file.end_chunk(1);
    file.record(1, 1003 + 10 * call, Tag::kLeave, 1);
    if (call % 2 == 0) file.end_chunk(1);
  }
  const std::filesystem::path path = file.save(sandbox.directory());
  const std::string whole = read_file(path);
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = whole;
    const size_t records = whole.size() - sizeof(extrae::format::FileHeader);
    for (unsigned flip = 0; flip < seed % 4; ++flip) bytes[bytes.size() - 1 - random() % records] ^= 4;
    const int holder = open(path.c_str(), O_WRONLY | O_TRUNC);
    REQUIRE(flock(holder, LOCK_EX) == 0);
    Heard heard;
    Follower follower(sandbox.directory(), heard, {UINT32_MAX, UINT32_MAX});
    for (size_t size = whole.size() - records; size < bytes.size(); follower.poll()) {
      size = std::min(size + random() % 900, bytes.size());
      REQUIRE(pwrite(holder, bytes.data(), size, 0) > 0);
    }
    if (seed % 8 == 7) std::filesystem::resize_file(path, random() % bytes.size());
    close(holder);
    follower.poll();
    CAPTURE(seed);
    CHECK(heard.has_ended);
    CHECK(std::ranges::all_of(heard.calls, [](const std::string& call) { return call.ends_with("0+3/3"); }));
    CHECK(std::set(heard.calls.begin(), heard.calls.end()).size() == heard.calls.size());
    if (seed % 4 == 0) CHECK(heard.calls.size() == 40);
  }
}

TRACED_PROGRAM(followed_server) {
  Heard heard;
  Follower follower(".", heard, {UINT32_MAX, UINT32_MAX});
  std::atomic<int> serving{3};
  std::vector<std::jthread> servers;
  servers.reserve(3);
  for (int count = 0; count < 3; ++count) {
    servers.emplace_back([&] {
      serve(100);
      --serving;
    });
  }
  while (serving > 0) {
    follower.poll();
    std::this_thread::yield();
  }
  follower.poll();
  for (const auto& [name, count] : heard.counts) std::printf("%s %lu, ", name.c_str(), count);
  std::printf("%zu losses", heard.losses.size());
}

TEST_CASE("a follower gives each call of a running process once") {
  for (const std::string settings :
       {"", "EXTRAE_BUFFER_BYTES=16K", "EXTRAE_BUFFER_BYTES=600K", "EXTRAE_MAX_SIZE=32M"}) {
    CAPTURE(settings);
    CHECK(Sandbox().succeed("EXTRAE_ON=1 " + settings + " scenario followed_server").out ==
          "fiber 300, request 300, work 92700, 0 losses");
  }
}

// The end of one call and the beginning of the next are overwritten between two polls.
TRACED_PROGRAM(overtaken_follower) {
  Heard heard;
  Follower follower(".", heard, {UINT32_MAX, UINT32_MAX});
  const extrae_region_t region = Extrae_define_region("cut", "", 0);
  const extrae_place_t fiber{EXTRAE_FIBER_TRACK(1), 0, EXTRAE_CLOCK_NOW};
  const auto on_both = [&](auto record) {
    for (const extrae_place_t* place : {&fiber, static_cast<const extrae_place_t*>(nullptr)})
      record(place, region);
  };
  on_both(Extrae_enter_at);
  follower.poll();
  on_both(Extrae_leave_at);
  on_both(Extrae_enter_at);
  emit_range(1000, 1, 1'000'000);
  on_both(Extrae_leave_at);
  serve(1);
  follower.poll();
  int open = 0;
  follower.for_each_open_call([&](const RawFile&, const FollowedCall&) { ++open; });
  for (const auto& [name, count] : heard.counts) std::printf("%s %lu, ", name.c_str(), count);
  std::printf("%d open%s", open, heard.losses == std::set{Loss::kOvertaken} ? ", overtaken" : "");
}

TEST_CASE("a follower that a bounded recording has overtaken forgets what was open, and goes on") {
  CHECK(Sandbox().succeed("EXTRAE_ON=1 EXTRAE_MAX_SIZE=2M scenario overtaken_follower").out ==
        "fiber 1, request 1, work 3000, 0 open, overtaken");
}
