#include "tools/extrae/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "offline/io/text.h"

namespace extrae::cli {
namespace {

using namespace std::chrono_literals;

bool uses_standard_output = false;

std::FILE* terminal() { return uses_standard_output ? stdout : stderr; }

// A job in the background must not draw over what the user is typing.
bool has_the_terminal() {
  return isatty(fileno(terminal())) != 0 && tcgetpgrp(fileno(terminal())) == getpgrp();
}

size_t terminal_width() {
  winsize size{};
  return ioctl(fileno(terminal()), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void draw(const std::string& text) {
  std::fputs(text.c_str(), terminal());
  std::fflush(terminal());
}

}  // namespace

void ProgressBar::use_standard_output() { uses_standard_output = true; }

ProgressBar::ProgressBar() : is_on_terminal_(has_the_terminal()), next_drawing_(Clock::now() + 300ms) {}

ProgressBar::~ProgressBar() {
  if (is_shown_) draw("\r\033[K");
}

void ProgressBar::begin(std::string_view step, uint64_t total) {
  step_ = io::as_one_line(step);

  total_ = total;
  done_ = 0;
  step_began_ = Clock::now();
}

void ProgressBar::advance(uint64_t amount) {
  done_ += amount;
  if (!is_on_terminal_ || done_ == 0) return;
  const Clock::time_point now = Clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + 100ms;

  constexpr size_t kBarWidth = 20;
  const double seconds = std::max(std::chrono::duration<double>(now - step_began_).count(), 1e-6);
  const double share = static_cast<double>(done_) / static_cast<double>(std::max(total_, done_));
  const auto left = static_cast<uint64_t>(std::ceil(seconds / share - seconds));
  const std::string line =
      fmt::format("[{:{}}] {:3.0f}% {:6.1f} MB/s {}:{:02} left  {}",
                  std::string(static_cast<size_t>(share * kBarWidth), '='), kBarWidth, share * 100,
                  static_cast<double>(done_) / seconds / 1e6, left / 60, left % 60, step_);
  draw(fmt::format("\r{:.{}}\033[K", line, terminal_width() - 1));
  is_shown_ = true;
}

}  // namespace extrae::cli
