#include <unistd.h>

#include <array>
#include <cstdio>
#include <sstream>
#include <thread>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

// TASK, then message ends as "s PARTNER TAG SIZE ID" or with r. The task id is claimed last.
TRACED_PROGRAM(message_ends) {
  for (size_t index = 1; index < arguments.size(); ++index) {
    std::istringstream words(arguments[index]);
    char kind = 0;
    int partner = 0;
    extrae_user_communication_t end;
    Extrae_init_UserCommunication(&end);
    words >> kind >> partner >> end.tag >> end.size >> end.id;
    end.type = kind == 's' ? EXTRAE_USER_SEND : EXTRAE_USER_RECV;
    end.partner = partner;
    communicate(end);
  }
  claim_task(std::stoi(arguments[0]));
}

TEST_CASE("ends pair by tasks and tag and the whole id") {
  const Sandbox sandbox;
  sandbox.succeed(R"(export EXTRAE_ON=1
    scenario message_ends 0 's 1 1 11 1' 's 1 1 12 2' 's 1 2 21 0' 's 1 2 22 0' 's 1 3 31 0' 's 1 4 41 0' \
      's -1 9 91 0' 'r 0 9 91 0' 's 1 10 1 4294967297' 's 1 11 3000000000 0' 's 5 1 1 1'
    scenario message_ends 1 'r 0 1 12 2' 'r 0 1 11 1' 'r 0 2 21 0' 'r 0 2 22 0' 'r 0 3 39 0' 'r 0 5 41 0' \
      'r 0 10 1 1' 'r 0 11 3000000000 0')");
  const PrvFile trace = sandbox.merge();
  CHECK(arrows_of(trace) == Texts{"0>1 size=11 tag=1", "0>1 size=12 tag=1", "0>1 size=21 tag=2",
                                  "0>1 size=22 tag=2", "0>1 size=39 tag=3", "0>0 size=91 tag=9",
                                  "0>1 size=3000000000 tag=11"});
  CHECK(trace.messages[0].received > trace.messages[1].received);
  CHECK_HAS(trace.merger_said, "left out 3 sends with no matching receive");
  CHECK_HAS(trace.merger_said, "left out 2 receives with no matching send");
}

TRACED_PROGRAM(ping_pong) {
  std::array<std::array<int, 2>, 2> pipes{};
  for (auto& ends : pipes) {
    if (pipe(ends.data()) != 0) std::abort();
  }
  const unsigned me = fork() == 0 ? 1 : 0;
  char byte = 0;
  for (long long turn = 0; turn < 2000; ++turn) {
    const bool is_mine = turn % 2 == me;
    if (!is_mine && read(pipes.at(me)[0], &byte, 1) != 1) std::abort();
    communicate({is_mine ? EXTRAE_USER_SEND : EXTRAE_USER_RECV, 0, 1, 1 - me, turn});
    if (is_mine && write(pipes.at(1 - me)[1], &byte, 1) != 1) std::abort();
  }
}

TEST_CASE("processes of one host share a clock so closely that no real arrow needs repair") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_ON=1 scenario ping_pong | cat");  // the pipe waits for the child too
  const PrvFile trace = sandbox.merge();
  CHECK(trace.messages.size() == 2000);
  CHECK(trace.merger_said == "");
}

TRACED_PROGRAM(combined) {
  Extrae_set_barrier_tasks_function([] { std::printf("barrier "); });
  Extrae_init();
  Extrae_init();
  extrae_type_t type = 1000;
  extrae_value_t value = 5;
  extrae_user_communication_t send{EXTRAE_USER_SEND, 1, 8, EXTRAE_COMM_PARTNER_MYSELF, 0};
  const extrae_combined_events_t events{1, 1, EXTRAE_USER_FUNCTION_ENTER, 1, &type, &value, 1, &send};
  Extrae_emit_CombinedEvents(&events);
  std::thread([] { communicate({EXTRAE_USER_RECV, 1, 8, EXTRAE_COMM_PARTNER_MYSELF, 0}); }).join();
}

TEST_CASE("combined events share a timestamp and an arrow joins the calling threads") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_ON=1 scenario combined").out == "barrier ");
  const PrvFile trace = sandbox.merge();
  CHECK(arrows_of(trace) == Texts{"0>1 size=8 tag=1"});
  CHECK(events_of(trace, 1000).at(0).time == trace.messages.at(0).sent);
  CHECK(events_of(trace, 60000019).at(0).time == trace.messages.at(0).sent);
}
