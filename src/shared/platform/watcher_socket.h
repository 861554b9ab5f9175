// How processes reach the watcher, which saves the snapshots of slow calls. It listens on an abstract socket,
// so whoever binds the name first starts it, and nothing is left behind. Only the user's own processes are
// taken for it.
//
// A request is one message of words that each end with a NUL:
//   watch FILE DIRECTORY RULES COUNT KEPT_BYTES MAX_AGE
//   end FILE_ID
// `end` is answered with lines for the user, or a NUL as a sign of life, until the watcher hangs up.
#pragma once

#include <sys/types.h>

#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

inline constexpr char kWordEnd = '\0';

struct WatcherAddress {
  FixedText<40> name;
  uid_t user = 0;
};

// Processes share a watcher only if nothing can end some of them together with it and leave the others, as
// the end of a container or a service would. `run_id` is that of `extrae run`, which waits for its own.
WatcherAddress watcher_address(const char* directory, std::string_view run_id);

// These two return a descriptor, or -1 with errno set. Neither waits.
int listen_as_watcher(const WatcherAddress& address);
int connect_to_watcher(const WatcherAddress& address);

// Closes the connection.
bool send_to_watcher(int connection, std::string_view request);

// Waits until the snapshots of that raw file, and of all processes that have ended, are saved. Relays what
// the watcher has to say to stderr, and closes the connection. False if it no longer answers.
bool wait_for_watcher(int connection, uint64_t file_id);

}  // namespace extrae::platform
