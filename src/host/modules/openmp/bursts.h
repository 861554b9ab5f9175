// Burst mode: of a thread's work between two waits, only the long stretches are recorded.
#pragma once

#include <cstdint>

namespace extrae::modules::openmp {

// One thread's.
class Bursts {
 public:
  bool is_on() const { return threshold_ns_ != 0; }
  // 0 is for detail. Records a change of mode.
  void set_threshold(uint64_t threshold_ns);
  // `flags` are for the record at a burst's end.
  void follow(bool is_computing, unsigned flags);

 private:
  uint64_t threshold_ns_ = 0;
  uint64_t began_ns_ = 0;  // 0 while the thread waits
  uint64_t began_ticks_ = 0;
};

// The MPI module then draws the primary thread's bursts, between its calls.
bool has_mpi_module();

}  // namespace extrae::modules::openmp
