// The waits and tests. Their forms differ only in how they say which requests are done.
#include "host/modules/mpi/kinds.h"
#include "host/modules/mpi/messages.h"

namespace extrae::mpi {
namespace {

// Copied before the call: once a request is done, another thread may be given its handle.
struct Awaited {
  Word handle;
  Operation operation;  // not active if it is none of ours
};

// The n-th that is done has the n-th status, and is the request at indices[n], or at n if there are none.
struct Outcome {
  int count = 0;
  const int* indices = nullptr;
};

bool is_in_statuses(int result) {
  int error_class = MPI_SUCCESS;
  if (result != MPI_SUCCESS) PMPI_Error_class(result, &error_class);
  return error_class == MPI_ERR_IN_STATUS;
}

Outcome outcome_of(const Call& call, int count, int result) {
  if (!has_taken_message(result) && !is_in_statuses(result)) return {};
  if (call.has(Role::kFlag) && *call.get<int*>(Role::kFlag) == 0) return {};
  if (call.has(Role::kIndex)) {
    const int* index = call.get<int*>(Role::kIndex);
    return {*index >= 0 && *index < count ? 1 : 0, index};
  }
  if (call.has(Role::kIndices))
    return {std::max(0, *call.get<int*>(Role::kOutCount)), call.get<int*>(Role::kIndices)};
  return {count, nullptr};
}

void finish(Call& call, Batch& batch, const Awaited& awaited, const MPI_Status& status, int code) {
  const Operation& operation = awaited.operation;
  if (!operation.is_active || code == MPI_ERR_PENDING) return;
  if (operation.is_persistent) {
    requests.update(awaited.handle, [](Operation& stored) { stored.is_active = false; });
  } else {
    requests.erase_if(awaited.handle,
                      [&](const Operation& stored) { return stored.serial == operation.serial; });
  }
  int is_cancelled = 0;
  PMPI_Test_cancelled(&status, &is_cancelled);
  const bool has_happened = is_cancelled == 0 && has_taken_message(code);
  if (operation.is_send && !has_happened) withdraw_send(batch, operation.end);
  if (!operation.is_send && has_happened) add_receive(call, batch, operation, status);
}

void finish_and_leave(Call& call, const Awaited* awaited, Outcome outcome, int result) {
  constexpr int kEndsInBatch = 24;
  const auto* statuses = call.get<MPI_Status*>(Role::kStatuses);
  const bool has_own_codes = is_in_statuses(result);
  for (int first = 0;; first += kEndsInBatch) {
    Batch batch;
    for (int done = first; done < std::min(outcome.count, first + kEndsInBatch); ++done) {
      const Awaited& request = awaited[outcome.indices != nullptr ? outcome.indices[done] : done];
      finish(call, batch, request, statuses[done], has_own_codes ? statuses[done].MPI_ERROR : result);
    }
    if (first + kEndsInBatch >= outcome.count) {
      call.leave(batch);
      return;
    }
    if (!batch.empty()) batch.write(EXTRAE_CLOSING);
  }
}

}  // namespace

// Also while nothing is recorded, to forget the requests and to end the messages that were.
[[gnu::flatten]] int complete(Call& call) {
  const auto* handles = call.get<MPI_Request*>(Role::kRequests);
  const int count = call.has(Role::kCount) ? call.get(Role::kCount) : 1;
  if (count < 0 || (handles == nullptr && count > 0)) return call.forward_in_region();
  const Scratch<Awaited> awaited(count);
  const Scratch<MPI_Status> spare(count);
  if (awaited.data() == nullptr || spare.data() == nullptr) return call.forward_in_region();

  const bool is_poll = call.info().kind == Kind::kTest;
  if (!is_poll) call.enter();
  const uint64_t began = is_poll ? call.begin_poll() : 0;
  bool has_request = false;
  for (int index = 0; index < count; ++index) {
    const Word handle = word_of(handles[index]);
    awaited[index] = {handle, requests.find(handle).value_or(Operation{})};
    has_request = has_request || handles[index] != MPI_REQUEST_NULL;
  }
  // MPI_STATUSES_IGNORE is the same in both ABIs.
  if (call.get<MPI_Status*>(Role::kStatuses) == MPI_STATUS_IGNORE)
    call.replace(Role::kStatuses, spare.data());

  const int result = call.forward();
  const Outcome outcome = outcome_of(call, count, result);
  if (is_poll && result == MPI_SUCCESS && (outcome.count == 0 || !has_request)) {
    call.count_failed_poll(call.thread().tests, began);
    return result;
  }
  if (is_poll) call.enter();
  finish_and_leave(call, awaited.data(), outcome, result);
  return result;
}

// A test that completes no request.
int poll(Call& call) {
  const uint64_t began = call.begin_poll();
  const int result = call.forward();
  if (result == MPI_SUCCESS && *call.get<int*>(Role::kFlag) == 0) {
    call.count_failed_poll(call.thread().tests, began);
  } else {
    call.enter();
    call.leave();
  }
  return result;
}

int free_request(Call& call) {
  call.enter();
  Batch batch;
  if (const auto* handle = call.get<MPI_Request*>(Role::kRequests)) {
    abandon_receive(call, batch, *handle);
    requests.erase(word_of(*handle));
    forget_collective(*handle);
    forget_partitions(*handle);
  }
  const int result = call.forward();
  call.leave(batch);
  return result;
}

}  // namespace extrae::mpi
