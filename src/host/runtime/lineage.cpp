#include "host/runtime/lineage.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/platform/process_facts.h"

namespace extrae::runtime {
namespace {

uint64_t key_of(pid_t pid, const platform::ProcessFacts& facts, uint64_t seed) {
  return format::hash(format::bytes_of(std::array{static_cast<uint64_t>(pid), facts.start_time}), seed);
}

}  // namespace

uint64_t Lineage::own_key() {
  if (own_key_ == 0) {
    const platform::ProcessFacts facts = platform::process_facts(platform::this_process_id());
    own_key_ = facts.start_time != 0 ? key_of(platform::this_process_id(), facts, key_seed_)
                                     : platform::random_number();
  }
  return own_key_;
}

void Lineage::discover() {
  if (family_key_ != 0) return;
  const auto boot = platform::boot_id();
  key_seed_ = format::hash(boot, platform::pid_namespace_id());
  clock_domain_ = boot.empty() ? 0 : format::hash(boot, format::hash(platform::clock_offsets()));
  family_key_ = own_key();
  pid_t ancestor = getppid();
  for (uint64_t& key : ancestor_keys_) {
    if (ancestor <= 0) break;
    const platform::ProcessFacts facts = platform::process_facts(ancestor);
    key = key_of(ancestor, facts, key_seed_);
    ancestor = facts.parent;
  }
}

void Lineage::after_fork() {
  own_key_ = 0;
  ++forks_;
}

void Lineage::describe(format::FileHeader& header) {
  gethostname(header.host.data(), header.host.size() - 1);
  std::strncpy(header.program.data(), program_invocation_short_name, header.program.size() - 1);
  header.process_key = own_key();
  header.family_key = family_key_;
  header.ancestor_keys = ancestor_keys_;
  header.clock_domain =
      clock_domain_ != 0 ? clock_domain_ : format::hash(std::string_view(header.host.data()));
  header.pid = static_cast<uint32_t>(platform::this_process_id());
  header.parent_pid = forks_ > 0 ? static_cast<uint32_t>(getppid()) : 0;
  header.fork_depth = forks_ + 1;
}

}  // namespace extrae::runtime
