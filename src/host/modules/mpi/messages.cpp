#include "host/modules/mpi/messages.h"

#include <atomic>

#include "host/modules/mpi/communicators.h"
#include "host/modules/mpi/job.h"
#include "host/modules/mpi/kinds.h"
#include "host/modules/mpi/skipped_messages.h"

namespace extrae::mpi {

constinit HandleMap<Operation> requests;

namespace {

using format::MessageEnd;

// MPICH 4.0 leaves the status of another request in that of MPI_Isendrecv, and all its releases have one ABI.
#ifdef MPICH
constexpr bool kExchangeHasStatus = false;
#else
constexpr bool kExchangeHasStatus = true;
#endif

// A matched probe fixes a message's place in the order, though it is received later.
constinit HandleMap<MessageEnd> matched_messages;
constinit std::atomic<uint64_t> last_serial{0};

// Its communicator is 0 if there is no message to record.
MessageEnd outgoing(const Call& call) {
  const int destination = call.get(Role::kDestination);
  const Communicator communicator = communicator_of(call);
  // That is MPI_PROC_NULL, or an error for the real call to report.
  if (destination < 0 || destination >= communicator.peers) return {};
  return {static_cast<uint32_t>(destination),
          static_cast<uint32_t>(call.get(Role::kTag)),
          call.bytes(),
          0,
          communicator.number,
          0};
}

MessageEnd incoming(const Call& call) {
  MessageEnd end{};
  if (call.get(Role::kSource) != MPI_PROC_NULL) end.communicator = communicator_of(call).number;
  end.id = posting_of(call);
  return end;
}

// For an end whose status may never be seen.
MessageEnd with_route(const Call& call, MessageEnd end) {
  const int source = call.get(Role::kSource);
  const int tag = call.get(Role::kReceiveTag);
  end.partner = source != MPI_ANY_SOURCE ? source : format::kAnyTask;
  end.tag = tag != MPI_ANY_TAG ? tag : format::kAnyTag;
  return end;
}

// False if there is no recording, and so no order of messages to keep.
bool is_followed(const Call& call) { return call.is_observed() || enter_gap() != 0; }

MessageEnd take_matched(const Call& call) {
  const auto* message = call.get<MPI_Message*>(Role::kMessage);
  if (message == nullptr) return {};
  const MessageEnd end = matched_messages.find(word_of(*message)).value_or(MessageEnd{});
  matched_messages.erase(word_of(*message));
  return end;
}

void skip_send(Call& call, MessageEnd end) {
  if (end.communicator == 0) return;
  end.id = enter_gap();
  skip_end(format::Tag::kSend, end);
  if (!call.is_observed()) return;
  ++call.thread().totals.messages;
  call.thread().totals.message_bytes_sent += end.size;
}

MessageEnd enter_and_send(Call& call) {
  MessageEnd end = outgoing(call);
  if (end.communicator == 0 || !call.try_enter_and_send(end)) enter_with_send(call, end);
  end.id = posting_of(call);
  return end;
}

void remember_request(const Call& call, const MessageEnd& end, bool is_send, bool has_status = true) {
  if (end.communicator == 0) return;
  const bool is_persistent = call.info().kind == Kind::kPersistent;
  // Handles are reused behind our back only when there are other threads.
  const uint64_t serial = settings.is_threaded ? ++last_serial : 1;
  requests.set(word_of(*call.get<MPI_Request*>(Role::kRequests)),
               {end, serial, is_send, is_persistent, !is_persistent, has_status});
}

// Asking costs a division, so the field is read where it simply holds the bytes, as Open MPI's does.
template <typename Status>
uint64_t bytes_received(const Status& status) {
  if constexpr (requires { status._ucount; }) {
    return status._ucount;
  } else {
    int small_size = 0;
    PMPI_Get_count(&status, MPI_BYTE, &small_size);
    MPI_Count size = small_size;
    if (small_size == MPI_UNDEFINED) PMPI_Get_elements_x(&status, MPI_BYTE, &size);
    return size;
  }
}

MessageEnd arrived(const MessageEnd& posted, const MPI_Status& status) {
  return {static_cast<uint32_t>(status.MPI_SOURCE),
          static_cast<uint32_t>(status.MPI_TAG),
          bytes_received(status),
          posted.id,
          posted.communicator,
          0};
}

bool try_receive_and_leave(Call& call, int result, const MessageEnd& posted, const MPI_Status& status) {
  return result == MPI_SUCCESS && posted.communicator != 0 && is_recorded(posted) && status.MPI_SOURCE >= 0 &&
         call.try_receive_and_leave(arrived(posted, status));
}

void add_arrival(Call& call, Batch& batch, const MessageEnd& end) {
  if (is_recorded(end)) {
    batch.message(format::Tag::kReceive, end);
    return;
  }
  skip_end(format::Tag::kReceive, end);
  if (!call.is_observed() || call.is_recorded()) return;
  ++call.thread().totals.messages;
  if (end.size != format::kUnknownSize) call.thread().totals.message_bytes_received += end.size;
}

void add_arrival(Call& call, Batch& batch, const MessageEnd& posted, const MPI_Status& status) {
  if (posted.communicator != 0 && status.MPI_SOURCE >= 0) add_arrival(call, batch, arrived(posted, status));
}

// The program may not want the status, but the true source, tag and size are only there.
const MPI_Status& ensure_status(Call& call, MPI_Status& spare) {
  if (call.get<MPI_Status*>(Role::kStatuses) == MPI_STATUS_IGNORE) call.replace(Role::kStatuses, &spare);
  return *call.get<MPI_Status*>(Role::kStatuses);
}

// MPI_Request_get_status leaves the request to the program, which may free it with no wait.
void finish_seen_receive(Call& call, Batch& batch, Word handle, const MPI_Status& status) {
  const std::optional<Operation> operation = requests.find(handle);
  if (!operation || !operation->is_active || operation->is_send) return;
  int is_cancelled = 0;
  PMPI_Test_cancelled(&status, &is_cancelled);
  if (is_cancelled == 0) add_receive(call, batch, *operation, status);
  if (operation->is_persistent) {
    requests.update(handle, [](Operation& stored) { stored.is_active = false; });
  } else {
    requests.erase(handle);
  }
}

// Starts in one call get successive ticks, to keep their order.
void start_one(Call& call, MPI_Request handle, int index) {
  std::optional<Operation> operation = requests.find(word_of(handle));
  if (!operation || !operation->is_persistent) return;
  operation->is_active = true;
  operation->end.id = 0;
  if (call.entered() == 0) {
    if (operation->is_send) skip_send(call, operation->end);
    operation->end.id = enter_gap();
  } else if (operation->is_send) {
    operation->end.id = Batch().message(format::Tag::kSend, operation->end).write(EXTRAE_CLOSING);
  } else {
    operation->end.id = call.entered() + index;
  }
  requests.set(word_of(handle), *operation);
}

}  // namespace

bool is_truncation(int code) {
  int error_class = MPI_SUCCESS;
  PMPI_Error_class(code, &error_class);
  return error_class == MPI_ERR_TRUNCATE;
}

void enter_with_send(Call& call, const MessageEnd& end) {
  Batch batch;
  call.begin(batch);
  if (end.communicator != 0 && call.is_recorded()) batch.message(format::Tag::kSend, end);
  call.enter(batch);
  if (!call.is_recorded()) skip_send(call, end);
}

void withdraw_send(Batch& batch, MessageEnd sent) {
  if (sent.communicator == 0) return;
  sent.size = format::kWithdrawn;
  if (is_recorded(sent)) {
    batch.message(format::Tag::kSend, sent);
  } else {
    skip_end(format::Tag::kSend, sent, -1);
  }
}

[[gnu::flatten]] void add_receive(Call& call, Batch& batch, const Operation& operation,
                                  const MPI_Status& status) {
  if (operation.has_status) {
    add_arrival(call, batch, operation.end, status);
  } else {
    add_arrival(call, batch, operation.end);
  }
}

void abandon_receive(Call& call, Batch& batch, MPI_Request handle) {
  const std::optional<Operation> operation = requests.find(word_of(handle));
  if (!operation || !operation->is_active || operation->is_send) return;
  int is_done = 0;
  MPI_Status status;
  PMPI_Request_get_status(handle, &is_done, &status);
  if (is_done != 0) {
    finish_seen_receive(call, batch, word_of(handle), status);
  } else {
    skip_end(format::Tag::kReceive, operation->end);
  }
}

[[gnu::flatten]] int send(Call& call) {
  if (!is_followed(call)) return call.forward();
  const MessageEnd end = enter_and_send(call);
  const int result = call.forward();
  Batch batch;
  if (result != MPI_SUCCESS) {
    withdraw_send(batch, end);
  } else if (call.has(Role::kRequests)) {
    remember_request(call, end, true);
  }
  call.leave(batch);
  return result;
}

[[gnu::flatten]] int receive(Call& call) {
  const bool is_matched = call.has(Role::kMessage);
  if (!is_followed(call) && !is_matched) return call.forward();
  call.enter();
  const MessageEnd posted = is_matched ? take_matched(call) : incoming(call);
  Batch batch;
  int result = MPI_SUCCESS;
  if (call.has(Role::kRequests)) {
    result = call.forward();
    if (result == MPI_SUCCESS) remember_request(call, is_matched ? posted : with_route(call, posted), false);
  } else {
    MPI_Status spare;
    const MPI_Status& status = ensure_status(call, spare);
    result = call.forward();
    if (try_receive_and_leave(call, result, posted, status)) return result;
    if (has_taken_message(result)) add_arrival(call, batch, posted, status);
  }
  call.leave(batch);
  return result;
}

[[gnu::flatten]] int exchange(Call& call) {
  if (!is_followed(call)) return call.forward();
  const MessageEnd sent = enter_and_send(call);
  const MessageEnd posted = incoming(call);
  MPI_Status spare;
  const MPI_Status& status = ensure_status(call, spare);
  const int result = call.forward();
  if (try_receive_and_leave(call, result, posted, status)) return result;
  Batch batch;
  if (has_taken_message(result)) {
    add_arrival(call, batch, posted, status);
  } else {
    withdraw_send(batch, sent);
  }
  call.leave(batch);
  return result;
}

// Its one request stands for the receive, since the send is recorded already.
int post_exchange(Call& call) {
  if (!is_followed(call)) return call.forward();
  const MessageEnd sent = enter_and_send(call);
  MessageEnd posted = with_route(call, incoming(call));
  posted.size = format::kUnknownSize;
  const int result = call.forward();
  Batch batch;
  if (result == MPI_SUCCESS) {
    remember_request(call, posted, false, kExchangeHasStatus);
  } else {
    withdraw_send(batch, sent);
  }
  call.leave(batch);
  return result;
}

// Also while nothing is recorded, since it may be started later.
int make_persistent(Call& call) {
  call.enter();
  const int result = call.forward();
  const bool is_send = call.has(Role::kDestination);
  if (result == MPI_SUCCESS) {
    MessageEnd end = is_send ? outgoing(call) : with_route(call, incoming(call));
    const bool has_partitions = call.has(Role::kPartitions);
    if (has_partitions) set_up_partitions(call, end, is_send);
    if (!has_partitions || !is_send) remember_request(call, end, is_send, !has_partitions);
  }
  call.leave();
  return result;
}

int start(Call& call) {
  const auto* handles = call.get<MPI_Request*>(Role::kRequests);
  const int count = call.has(Role::kCount) ? call.get(Role::kCount) : 1;
  if (handles == nullptr || count <= 0) return call.forward_in_region();
  const Scratch<MPI_Request> before(count);
  if (before.data() == nullptr) return call.forward_in_region();
  std::copy_n(handles, count, before.data());
  Batch entry;
  call.begin(entry);
  const int started_on_world = start_collectives(call, entry, {handles, static_cast<size_t>(count)});
  call.enter(entry);
  for (int index = 0; index < count; ++index) start_one(call, handles[index], index);
  const int result = call.forward();
  // Open MPI swaps the handle of a request whose last buffered send is still under way.
  for (int index = 0; index < count; ++index) {
    if (handles[index] == before[index]) continue;
    const std::optional<Operation> operation = requests.find(word_of(before[index]));
    requests.erase(word_of(before[index]));
    if (operation) requests.set(word_of(handles[index]), *operation);
  }
  call.leave();
  for (int done = 0; done < started_on_world; ++done) count_world_collective();
  return result;
}

int probe(Call& call) {
  if (!is_followed(call)) return call.forward();
  const bool is_poll = call.has(Role::kFlag);
  if (!is_poll) call.enter();
  const uint64_t began = is_poll ? call.begin_poll() : 0;
  MPI_Status spare;
  const MPI_Status& status = ensure_status(call, spare);
  const int result = call.forward();
  if (is_poll && result == MPI_SUCCESS && *call.get<int*>(Role::kFlag) == 0) {
    call.count_failed_poll(call.has(Role::kRequests) ? call.thread().tests : call.thread().probes, began);
    return result;
  }
  if (is_poll) call.enter();
  if (result == MPI_SUCCESS && call.has(Role::kMessage))
    matched_messages.set(word_of(*call.get<MPI_Message*>(Role::kMessage)), arrived(incoming(call), status));
  Batch batch;
  if (result == MPI_SUCCESS && call.has(Role::kRequests))
    finish_seen_receive(call, batch, word_of(call.get<MPI_Request>(Role::kRequests)), status);
  call.leave(batch);
  return result;
}

}  // namespace extrae::mpi
