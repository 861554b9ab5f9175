// The standard output as a screen that is drawn again and again, with single keys as input. The terminal is
// put back as it was on destruction, on a signal that ends the process, and while it is suspended. There can
// be one at a time.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

namespace extrae::cli {

class Terminal {
 public:
  static bool is_available();

  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  struct Size {
    size_t columns;
    size_t lines;
  };
  static Size size();

  // They must fit, and have no control characters.
  static void draw(const std::vector<std::string>& lines);

  struct Input {
    std::string keys;
    bool needs_drawing = false;  // it was resized, or used by others
  };
  // Returns early if there is any.
  Input wait(std::chrono::milliseconds longest);

 private:
  int keyboard_;  // -1 if there is none
};

}  // namespace extrae::cli
