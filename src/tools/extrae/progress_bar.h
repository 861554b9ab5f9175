// A line on stderr with the rate and the time left. It shows only on a terminal, and only for a job that
// takes long enough to wait for.
#pragma once

#include <chrono>
#include <string>

#include "offline/io/progress.h"

namespace extrae::cli {

class ProgressBar final : public io::Progress {
 public:
  ProgressBar();
  ~ProgressBar() override;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // For a process whose stderr is being collected.
  static void use_standard_output();

  void begin(std::string_view step, uint64_t total) override;
  void advance(uint64_t amount) override;

 private:
  using Clock = std::chrono::steady_clock;

  bool is_on_terminal_;
  bool is_shown_ = false;
  std::string step_;

  uint64_t total_ = 0;
  uint64_t done_ = 0;
  Clock::time_point step_began_;
  Clock::time_point next_drawing_;
};

}  // namespace extrae::cli
