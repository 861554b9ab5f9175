// The size of this node and the process's place on it, at the price of a few small files however many
// processors it has. These share static memory, so the caller serialises them.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// A number is 0 where the kernel does not tell. Only what is online counts.
struct NodeFacts {
  FixedText<32> processor;  // as uname -m calls it
  uint64_t sockets = 0;
  uint64_t cores = 0;
  uint64_t hardware_threads = 0;
  uint64_t numa_nodes = 0;
  uint64_t memory_bytes = 0;
  uint64_t page_bytes = 0;
};

// Read once.
const NodeFacts& node_facts();

// Calls visit(name, value) for each that is known, with the names that a trace has for them.
template <typename Visitor>
void describe(const NodeFacts& node, Visitor visit) {
  const auto number = [&](std::string_view name, uint64_t value) {
    if (value != 0) visit(name, decimal(value));
  };
  visit("processor", node.processor);
  number("sockets", node.sockets);
  number("cores", node.cores);
  number("hardware_threads", node.hardware_threads);
  number("numa_nodes", node.numa_nodes);
  number("memory_bytes", node.memory_bytes);
  number("page_bytes", node.page_bytes);
}

inline constexpr size_t kLongestCpuList = 4096;

// The hardware threads on which the process's first thread may run, such as "0-3,8". It lasts until the next
// call, and is empty if unknown or too long.
std::string_view binding();

}  // namespace extrae::platform
