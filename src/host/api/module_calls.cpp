#include "host/api/module_calls.h"

#include <array>
#include <span>

#include "host/runtime/abandoned_call.h"
#include "host/runtime/ending.h"
#include "host/runtime/loaded_code.h"
#include "host/runtime/process.h"
#include "host/runtime/region_filter.h"
#include "host/runtime/run_hooks.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"
#include "shared/platform/iteration.h"

namespace extrae::api {

constinit int option_mask = EXTRAE_ENABLE_ALL_OPTIONS;
constinit std::atomic<const extrae_counter_hooks_t*> hooks_of_counters{nullptr};

namespace {

using runtime::Recorder;
using Words = std::span<const uint64_t>;

void define_code_in(Words words) {
  for (size_t index = 0; index < words.size();
       index += format::record_size(words[index]) / format::kWordSize) {
    const auto tag = static_cast<format::Tag>(format::tag_of(words[index]));
    const uint32_t type = format::operand_of(words[index]);
    if (tag == format::Tag::kEvent && (format::is_function_type(type) || type == format::kLockNameType)) {
      runtime::define_code_at(words[index + 1]);
    } else if (tag == format::Tag::kCallStack) {
      const size_t count = format::operand_of(words[index]) / format::kWordSize - 1;
      for (const uint64_t address : words.subspan(index + 2, count)) runtime::define_code_at(address);
    }
  }
}

void write_all(Recorder& recorder, Words words) {
  format::for_each_record(std::as_bytes(words),
                          [&](format::Tag tag, uint32_t operand, std::span<const std::byte> rest) {
                            if (tag == format::Tag::kEvent) {
                              recorder.event(operand, *reinterpret_cast<const uint64_t*>(rest.data()));
                            } else {
                              recorder.record(tag, operand, rest);
                            }
                          });
}

[[gnu::noinline]] void write_reading(Recorder& recorder, const extrae_counter_hooks_t& hooks) {
  std::array<uint64_t, EXTRAE_COUNTER_WORDS> words;
  const runtime::Untraced untraced;
  write_all(recorder, {words.data(), hooks.read(words.data())});
}

[[gnu::noinline]] uint64_t write_slowly(Words words, unsigned flags) {
  if (runtime::this_thread.is_untraced) return 0;
  const uint64_t count = format::count_content(std::as_bytes(words));
  auto recorder = (flags & EXTRAE_CLOSING) != 0 ? Recorder::for_closing() : Recorder::for_content(count);
  if (!recorder) return 0;
  write_all(recorder, words);
  const extrae_counter_hooks_t* hooks = counter_hooks();
  if ((flags & EXTRAE_WITH_COUNTERS) != 0 && hooks != nullptr) write_reading(recorder, *hooks);
  return recorder.ticks();
}

[[gnu::noinline]] uint64_t write_function_slowly(uint64_t address, unsigned flags) {
  runtime::define_code_at(address);
  const std::array words{format::head_word(format::Tag::kEvent, 0, format::kFunctionWithLineType), address};
  return write_records(words.data(), words.size(), flags);
}

[[gnu::always_inline]] inline uint64_t write_function_as(uint64_t address, unsigned flags) {
  const uint32_t gate = flags == EXTRAE_CLOSING ? runtime::read_epoch() : runtime::read_gate();
  const auto write = [=](format::ChunkBuilder& chunk) {
    return chunk.try_event_now(platform::read_cpu_counter, format::kFunctionWithLineType, address);
  };
  const bool is_defined = address == 0 || runtime::is_defined_for_good(address, gate);
  if (is_defined && runtime::try_record<false>(gate, write)) [[likely]] {
    return 1;
  }
  return gate == runtime::kClosed ? 0 : write_function_slowly(address, flags);
}

// `encode` gives the words for a time offset.
template <typename Encode>
[[gnu::always_inline]] inline uint64_t try_fixed_records(uint32_t gate, Encode encode) {
  uint64_t ticks = 0;
  const auto write = [&](format::ChunkBuilder& chunk) {
    const uint64_t reading = platform::read_cpu_counter();
    ticks = reading + chunk.correction();
    return chunk.try_words(reading, encode);
  };
  return runtime::try_record<false>(gate, write) ? ticks : 0;
}

}  // namespace

void set_counter_hooks(const extrae_counter_hooks_t* hooks) {
  const runtime::LockedProcess process;
  hooks_of_counters.store(hooks, std::memory_order_release);
  runtime::check_every_region(hooks != nullptr);
}

void add_counters(Recorder& recorder, int bit) {
  const extrae_counter_hooks_t* hooks = counter_hooks();
  if (hooks != nullptr && has_option(bit)) write_reading(recorder, *hooks);
}

void record_with_counters(unsigned count, const extrae_type_t* types, const extrae_value_t* values) {
  if (auto recorder = Recorder::for_content(count)) {
    for (unsigned index = 0; index < count; ++index) recorder.event(types[index], values[index]);
    add_counters(recorder, EXTRAE_HWC_OPTION);
  }
}

void change_counter_set(int step) {
  const extrae_counter_hooks_t* hooks = counter_hooks();
  if (hooks == nullptr || !has_option(EXTRAE_HWC_OPTION)) return;
  hooks->change_set(step);
  record_with_counters(0, nullptr, nullptr);
}

void start_counters() {
  const extrae_counter_hooks_t* hooks = counter_hooks();
  if (hooks == nullptr || hooks->start_thread == nullptr) return;
  const runtime::Untraced untraced;
  hooks->start_thread();
}

int write_sample(size_t (*encode)(uint64_t* words, void* context), void* context) {
  if (runtime::read_gate() == runtime::kClosed || runtime::this_thread.is_untraced ||
      must_pass_through() != 0 || runtime::is_merging_at_exit())
    return 0;
  const platform::QuietSection quiet;
  std::array<uint64_t, EXTRAE_SAMPLE_WORDS> words;
  static_assert(EXTRAE_SAMPLE_WORDS >= EXTRAE_COUNTER_WORDS);
  const Words sample{words.data(), encode(words.data(), context)};
  define_code_in(sample);
  auto recorder = Recorder::for_sample();
  if (!recorder) return 0;
  const runtime::Untraced untraced;
  write_all(recorder, sample);
  const extrae_counter_hooks_t* hooks = counter_hooks();
  if (hooks != nullptr && hooks->read_if_running != nullptr && has_option(EXTRAE_HWC_OPTION)) {
    write_all(recorder, {words.data(), hooks->read_if_running(words.data())});
  }
  return 1;
}

uint64_t write_records(const uint64_t* words, size_t count, unsigned flags) {
  const uint32_t gate = (flags & EXTRAE_CLOSING) != 0 ? runtime::read_epoch() : runtime::read_gate();
  if (gate == runtime::kClosed) return 0;
  define_code_in({words, count});
  uint64_t ticks = 0;
  const auto write = [&](format::ChunkBuilder& chunk) {
    const uint64_t reading = platform::read_cpu_counter();
    ticks = reading + chunk.correction();
    return chunk.try_records(reading, {words, count});
  };
  const bool reads_counters = (flags & EXTRAE_WITH_COUNTERS) != 0 && counter_hooks() != nullptr;
  if (!reads_counters && runtime::try_record<false>(gate, write)) [[likely]] {
    return ticks;
  }
  return write_slowly({words, count}, flags);
}

void write_past_records(const uint64_t* words, size_t count, uint64_t monotonic_ns) {
  if (auto recorder = Recorder::for_past(true, 1)) {
    recorder.backdate(monotonic_ns);
    write_all(recorder, {words, count});
  }
}

uint64_t try_enter_and_send(extrae_region_t region, uint64_t route, uint64_t size, uint32_t communicator) {
  return try_fixed_records(runtime::read_gate(), [=](uint64_t offset) {
    const uint64_t send = format::head_word(format::Tag::kSend, offset, sizeof(format::MessageEnd));
    return std::array<uint64_t, 6>{
        format::head_word(format::Tag::kEnter, offset, region), send, route, size, 0, communicator};
  });
}

uint64_t try_receive_and_leave(extrae_region_t region, uint64_t route, uint64_t size, uint32_t communicator,
                               uint64_t posted) {
  return try_fixed_records(runtime::read_epoch(), [=](uint64_t offset) {
    const uint64_t receive = format::head_word(format::Tag::kReceive, offset, sizeof(format::MessageEnd));
    return std::array<uint64_t, 6>{
        receive, route, size, posted, communicator, format::head_word(format::Tag::kLeave, offset, region)};
  });
}

uint64_t write_function(uint64_t address, unsigned flags) {
  // Apart, so that each of the two usual calls runs straight through.
  if (flags == 0) return write_function_as(address, 0);
  if (flags == EXTRAE_CLOSING && address == 0) return write_function_as(0, EXTRAE_CLOSING);
  return write_function_slowly(address, flags);
}

void write_definitions(const uint64_t* words, size_t count, int is_lasting) {
  const runtime::LockedProcess process;
  format::for_each_record(std::as_bytes(Words(words, count)),
                          [&](format::Tag tag, uint32_t operand, std::span<const std::byte> rest) {
                            if (is_lasting != 0) {
                              process->define(tag, operand, rest);
                            } else if (runtime::Recording* recording = process->recording()) {
                              // A module that does not have a label remembered gives it again in each epoch.
                              using enum runtime::Recording::Renewal;
                              recording->define(process->clock().now(), tag, operand, rest,
                                                tag == format::Tag::kValueLabel ? kEachEpoch : kNone);
                            }
                          });
}

int must_pass_through() {
  const runtime::ThreadState& thread = runtime::this_thread;
  if (thread.is_untraced || platform::is_in_quiet_section() || thread.has_ended) return 1;
  return thread.fast_key == runtime::kBusy && !runtime::release_abandoned_call(nullptr) ? 1 : 0;
}

size_t walk_stack(const void* call_site, uint64_t* addresses, size_t room) {
  if (room == 0) return 0;
  addresses[0] = reinterpret_cast<uintptr_t>(call_site);
  if (room == 1) return 1;
  size_t count = 1;
  bool has_begun = false;
  platform::search_frames([&](_Unwind_Context* frame) {
    const uintptr_t address = _Unwind_GetIP(frame);
    if (has_begun && address != 0) addresses[count++] = address;
    has_begun = has_begun || address == addresses[0];
    return count == room;
  });
  return count;
}

}  // namespace extrae::api
