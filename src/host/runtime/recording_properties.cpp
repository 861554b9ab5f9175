// What a recording says about its node, and about the process's place on it.
#include "host/runtime/recording.h"
#include "shared/format/payloads.h"
#include "shared/platform/node_facts.h"

namespace extrae::runtime {
namespace {

// Too large for the stack of a signal handler or a small thread.
constinit platform::FixedText<platform::kLongestCpuList + 64> payload;

[[gnu::noinline]] void record_property(Recording& recording, uint64_t ticks, std::string_view owner,
                                       std::string_view name, std::string_view value) {
  if (value.empty()) return;
  payload.assign({owner, name, std::string_view("\0", 1), value});
  recording.define(ticks, format::Tag::kProperty, 0, std::as_bytes(std::span(std::string_view(payload))));
}

}  // namespace

void Recording::define_node_properties(uint64_t ticks) {
  platform::describe(platform::node_facts(), [&](std::string_view name, std::string_view value) {
    record_property(*this, ticks, format::kNodeProperty, name, value);
  });
  record_property(*this, ticks, format::kTaskProperty, "binding", platform::binding());
}

}  // namespace extrae::runtime
