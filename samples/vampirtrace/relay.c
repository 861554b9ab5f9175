/* Written for VampirTrace, and compiled with -DVTRACE. A parent sends a number to its child. */
#include <sys/wait.h>
#include <unistd.h>

#include "vt_user.h"

int main(void) {
  const unsigned group = VT_COUNT_GROUP_DEF("Relay");
  const unsigned value = VT_COUNT_DEF("Value", "#", VT_COUNT_TYPE_SIGNED, group);
  const unsigned hint = VT_MARKER_DEF("Hint", VT_MARKER_TYPE_HINT);
  const unsigned channel = VT_MSG_COMM_DEF("pipe");
  int number = -7;
  int ends[2];
  if (pipe(ends) != 0) return 1;

  if (fork() == 0) {
    VT_USER_START("receive");
    if (read(ends[0], &number, sizeof number) < 0) return 1;
    VT_MSG_RECV(channel, 5, sizeof number);
    VT_USER_END("receive");
    VT_COUNT_SIGNED_VAL(value, number);
    return 0;
  }

  VT_USER_START("send");
  VT_MSG_SEND(channel, 5, sizeof number);
  if (write(ends[1], &number, sizeof number) < 0) return 1;
  VT_USER_END("send");
  VT_MARKER(hint, "sent");
  wait(0);
  return 0;
}
