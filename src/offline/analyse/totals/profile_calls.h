// A profile's states, traffic, sites and operations, into the totals.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "offline/analyse/totals/totals.h"
#include "offline/model/profile.h"

namespace extrae::report {

class ProfileCalls {
 public:
  ProfileCalls(const model::Header& header, Totals& totals) : header_(header), totals_(totals) {}

  void add(const model::ProfilePart& part);
  void finish();

 private:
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

  void add(const model::ProfilePart::State& state);
  void add(const model::ProfilePart::MpiMoment& moment);
  void add(const model::ProfilePart::Site& site);
  void add_operations(const std::vector<model::ProfilePart::Operation>& operations);
  void finish_mpi_lives();

  const model::Header& header_;
  Totals& totals_;
  std::map<uint32_t, Members> collectives_;  // by index in the totals' operations
  std::map<uint32_t, Running> running_;      // by thread
};

}  // namespace extrae::report
