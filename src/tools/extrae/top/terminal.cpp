#include "tools/extrae/top/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>

#include "shared/platform/environment.h"

namespace extrae::cli {
namespace {

// The other screen, no cursor, and no wrapping if a line is wider than we think.
constexpr std::string_view kTakeScreen = "\033[?1049h\033[?25l\033[?7l";
constexpr std::string_view kReturnScreen = "\033[?7h\033[?25h\033[?1049l";

constexpr std::array kEndingSignals{SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM,
                                    SIGXCPU, SIGABRT, SIGBUS, SIGSEGV, SIGFPE,  SIGILL};

// The signal handlers use these.
termios users_modes;
volatile sig_atomic_t has_modes = 0;
volatile sig_atomic_t is_taken = 0;
volatile sig_atomic_t is_disturbed = 0;

void send(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno != EINTR) return;
    if (written > 0) text.remove_prefix(written);
  }
}

// In the background, tcdrain stops the process until it is brought back, and only then are the modes ours to
// read.
void take() {
  tcdrain(STDOUT_FILENO);
  if (is_taken == 0) has_modes = tcgetattr(STDIN_FILENO, &users_modes) == 0 ? 1 : 0;
  is_taken = 1;
  termios modes = users_modes;
  modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  if (has_modes != 0) tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  send(kTakeScreen);
}

void give_back() {
  if (is_taken == 0) return;
  send(kReturnScreen);
  if (has_modes != 0) tcsetattr(STDIN_FILENO, TCSANOW, &users_modes);
  is_taken = 0;
}

// A signal that is ignored stays so.
void handle(int number, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(number, &action, nullptr);
}

// It returns only if the signal suspends, once the process goes on.
void give_back_and_raise(int number) {
  const int error = errno;
  give_back();
  handle(number, SIG_DFL);
  static_cast<void>(raise(number));
  handle(number, give_back_and_raise);
  is_disturbed = 1;
  errno = error;
}

void handle_all(void (*on_leaving)(int), void (*on_disturbance)(int)) {
  for (const int number : kEndingSignals) handle(number, on_leaving);
  handle(SIGTSTP, on_leaving);
  handle(SIGCONT, on_disturbance);
  handle(SIGWINCH, on_disturbance);
}

}  // namespace

bool Terminal::is_available() { return isatty(STDOUT_FILENO) != 0 && platform::variable("TERM") != "dumb"; }

Terminal::Terminal() : keyboard_(isatty(STDIN_FILENO) != 0 ? STDIN_FILENO : -1) {
  handle_all(give_back_and_raise, [](int) { is_disturbed = 1; });
  take();
}

Terminal::~Terminal() {
  give_back();
  handle_all(SIG_DFL, SIG_DFL);
}

Terminal::Size Terminal::size() {
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return {size.ws_col > 0 ? size.ws_col : 80U, size.ws_row > 0 ? size.ws_row : 24U};
}

// Each line is erased before it is written, since erasing after a full line would take its last character.
void Terminal::draw(const std::vector<std::string>& lines) {
  if (is_taken == 0) return;
  std::string text;
  for (size_t line = 0, count = size().lines; line < count; ++line) {
    text += "\033[" + std::to_string(line + 1) + "H\033[K";
    if (line < lines.size()) text += lines[line];
  }
  send(text);
}

Terminal::Input Terminal::wait(std::chrono::milliseconds longest) {
  Input input;
  pollfd request{keyboard_, POLLIN, 0};
  if (is_disturbed == 0 && poll(&request, 1, static_cast<int>(longest.count())) > 0 && is_disturbed == 0) {
    std::array<char, 64> keys{};
    const ssize_t count = read(keyboard_, keys.data(), keys.size());
    if (count > 0) {
      input.keys.assign(keys.data(), count);
    } else {
      keyboard_ = -1;
    }
  }
  if (is_disturbed != 0) {
    is_disturbed = 0;
    take();
    input.needs_drawing = true;
  }
  return input;
}

}  // namespace extrae::cli
