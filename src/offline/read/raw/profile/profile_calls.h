// A profile's states, traffic, sites, samples and operations, into the totals.
#pragma once

#include "offline/classic/definitions.h"
#include "offline/read/raw/profile/profile_events.h"
#include "offline/read/raw/profile/profile_traffic.h"

namespace extrae::raw {

class ProfileCalls {
 public:
  ProfileCalls(const model::Header& header, classic::Definitions& definitions, model::Totals& totals)
      : header_(header), definitions_(definitions), totals_(totals) {}

  void add(ProfileEvents& table);
  void add_state(uint32_t thread, uint32_t state, uint64_t time);
  void finish(std::span<const PairTraffic> traffic);

 private:
  using Total = ProfileEvents::Total;

  // A collective's members cannot be joined call by call.
  struct Members {
    uint64_t calls = 0;
    uint64_t most_calls = 0;  // of one member
    double slowest_mean = 0;
    uint64_t min = 0;
    uint64_t max = 0;
  };

  // For how long a thread had been running by each end of MPI's life.
  struct Running {
    std::optional<uint64_t> initialized;
    std::optional<uint64_t> finalizing;
  };

  model::Region call_of(const Total& site);
  void add_call(uint32_t thread, classic::Event event);
  void add_moment(const Total& total, uint64_t time);
  uint32_t add_site(const Total& total, std::span<const classic::Event> callers);
  void add_samples(const Total& total, ProfileEvents& table);
  void add_operation(const Total& total, model::Region call);
  void finish_mpi_lives();

  const model::Header& header_;
  classic::Definitions& definitions_;
  model::Totals& totals_;
  std::map<std::pair<uint32_t, uint32_t>, model::Durations> parts_;  // one table's, by operation and thread
  std::map<uint32_t, Members> collectives_;                          // by index in the totals' operations
  std::map<uint32_t, Running> running_;                              // by thread
  std::map<uint32_t, uint64_t> failed_polls_;                        // their time, by thread
};

}  // namespace extrae::raw
