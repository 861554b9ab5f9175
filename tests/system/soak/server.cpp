// The soak's C++ server: HTTP on the loopback, with a thread for each request. It prints its port.
// A request is GET /?ID,STEPS,MILLISECONDS.
#include <netinet/in.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <extrae/extrae.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>

namespace {

void answer(int connection, const std::string& request) {
  int id = 0;
  int steps = 0;
  int milliseconds = 0;
  char comma = 0;
  std::istringstream(request.substr(request.find('?') + 1)) >> id >> comma >> steps >> comma >> milliseconds;
  pthread_setname_np(pthread_self(), ("request-" + std::to_string(id)).c_str());
  EXTRAE_SCOPE("request", "id", id);
  for (int step = 0; step < steps; ++step) {
    EXTRAE_SCOPE("step", "step", step);
  }
  if (milliseconds > 0) {
    EXTRAE_SCOPE("query");
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
  }
  constexpr std::string_view kAnswer = "HTTP/1.1 204 No Content\r\n\r\n";
  send(connection, kAnswer.data(), kAnswer.size(), MSG_NOSIGNAL);
}

void serve(int connection) {
  std::string request;
  std::array<char, 256> part{};
  for (ssize_t size = 0; (size = read(connection, part.data(), part.size())) > 0;) {
    request.append(part.data(), size);
    if (!request.ends_with("\r\n\r\n")) continue;
    std::thread(answer, connection, request).join();
    request.clear();
  }
  close(connection);
}

}  // namespace

int main() {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* name = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener, name, size) != 0 || listen(listener, 16) != 0 || getsockname(listener, name, &size) != 0)
    return 1;
  std::printf("%d\n", ntohs(address.sin_port));
  static_cast<void>(std::fflush(stdout));
  for (int connection = 0; (connection = accept(listener, nullptr, nullptr)) >= 0;)
    std::thread(serve, connection).detach();
}
