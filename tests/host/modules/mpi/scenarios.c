/* Patterns of MPI calls that are known in advance, for two ranks. The argument chooses one. */
#include <extrae/extrae.h>
#include <extrae/interface.h>
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

void Extrae_set_tracing_tasks(unsigned from, unsigned to) __attribute__((weak));

static int me, other;
static char out[256], in[64][256];

static void send_to(int size, int rank, int tag, MPI_Comm comm) {
  MPI_Send(out, size, MPI_CHAR, rank, tag, comm);
}
static void take(int rank, int tag, MPI_Comm comm) { MPI_Recv(in, 256, MPI_CHAR, rank, tag, comm, IGNORE); }
static void post(int slot, int tag, MPI_Comm comm, MPI_Request* requests) {
  MPI_Irecv(in[slot], 256, MPI_CHAR, MPI_ANY_SOURCE, tag, comm, &requests[slot]);
}
static void swap(int size, int tag, MPI_Comm comm) {
  MPI_Sendrecv(out, size, MPI_CHAR, other, tag, in, 256, MPI_CHAR, other, MPI_ANY_TAG, comm, IGNORE);
}

static void sender(MPI_Comm copy, MPI_Comm reversed, MPI_Comm inter) {
  MPI_Request requests[2];
  send_to(1, 1, 1, WORLD);
  send_to(9, MPI_PROC_NULL, 2, WORLD);
  for (int size = 1; size <= 2; ++size) send_to(size, 1, 3, WORLD);
  send_to(1, 1, 4, WORLD);
  send_to(2, 1, 4, copy);
  send_to(5, 0, 5, reversed);
  send_to(6, 0, 6, inter);
  for (int index = 0; index < 2; ++index)
    MPI_Send_init(out, 7 + index, MPI_CHAR, 1, 7, WORLD, &requests[index]);
  for (int round = 0; round < 2; ++round) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  for (int index = 0; index < 2; ++index) MPI_Request_free(&requests[index]);
  for (int size = 1; size <= 2; ++size) send_to(size, 1, 8, WORLD);
  for (int size = 1; size <= 60; ++size) send_to(size, 1, 9, WORLD);
  for (int size = 1; size <= 3; ++size) send_to(size, 1, 10, WORLD);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  if (MPI_Send(out, 1, MPI_DATATYPE_NULL, 1, 11, WORLD) == MPI_SUCCESS) MPI_Abort(WORLD, 1);
  send_to(11, 1, 11, WORLD);
}

/* Where two messages look alike, it finishes the second one first. */
static void receiver(MPI_Comm copy, MPI_Comm reversed, MPI_Comm inter) {
  MPI_Request requests[60];
  MPI_Message message;
  int done = 0, indices[3];
  post(0, 99, WORLD, requests);
  MPI_Cancel(requests);
  MPI_Wait(requests, IGNORE);
  take(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD);
  take(MPI_PROC_NULL, 2, WORLD);
  for (int slot = 0; slot < 2; ++slot) post(slot, 3, WORLD, requests);
  for (int slot = 1; slot >= 0; --slot) MPI_Wait(&requests[slot], IGNORE);
  take(0, 4, copy);
  take(0, 4, WORLD);
  take(1, 5, reversed);
  take(0, 6, inter);
  for (int slot = 0; slot < 2; ++slot) MPI_Recv_init(in[slot], 256, MPI_CHAR, 0, 7, WORLD, &requests[slot]);
  for (int round = 0; round < 2; ++round) {
    for (int slot = 0; slot < 2; ++slot) MPI_Start(&requests[slot]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Wait(requests, IGNORE);
  for (int slot = 0; slot < 2; ++slot) MPI_Request_free(&requests[slot]);
  MPI_Mprobe(0, 8, WORLD, &message, IGNORE);
  take(0, 8, WORLD);
  MPI_Mrecv(in, 256, MPI_CHAR, &message, IGNORE);
  for (int slot = 0; slot < 60; ++slot) post(slot, 9, WORLD, requests);
  MPI_Waitall(60, requests, MPI_STATUSES_IGNORE);
  for (int slot = 0; slot < 3; ++slot) post(slot, 10, WORLD, requests);
  MPI_Waitany(3, requests, indices, IGNORE);
  while (done != MPI_UNDEFINED) MPI_Testsome(3, requests, &done, indices, MPI_STATUSES_IGNORE);
  take(0, 11, WORLD);
}

static void messages(void) {
  MPI_Comm copy, reversed, alone, inter;
  MPI_Comm_dup(WORLD, &copy);
  MPI_Comm_split(WORLD, 0, -me, &reversed);
  MPI_Comm_split(WORLD, me, 0, &alone);
  MPI_Intercomm_create(alone, 0, WORLD, other, 50, &inter);
  (me == 0 ? sender : receiver)(copy, reversed, inter);
  swap(12, 12, WORLD);
}

static void sizes(void) {
  int numbers[16] = {0}, results[16], counts[2] = {1, 3}, places[2] = {0, 1}, two = 2, yes = 1;
  MPI_Comm ring;
  MPI_Win window;
  MPI_File file;
  MPI_Allreduce(numbers, results, 2, MPI_INT, MPI_SUM, WORLD);
  MPI_Bcast(numbers, 3, MPI_INT, 1, WORLD);
  MPI_Reduce(numbers, results, 4, MPI_INT, MPI_SUM, 0, WORLD);
  MPI_Gatherv(numbers, counts[me], MPI_INT, results, me == 0 ? counts : NULL, places, MPI_INT, 0, WORLD);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, results, 2, MPI_INT, WORLD);
  MPI_Cart_create(WORLD, 1, &two, &yes, 0, &ring);
  MPI_Neighbor_allgather(numbers, 1, MPI_INT, results, 1, MPI_INT, ring);
  MPI_Win_create(results, sizeof results, sizeof(int), MPI_INFO_NULL, WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(numbers, 5, MPI_INT, other, 2, 5, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 24LL * me, numbers, 6, MPI_INT, IGNORE);
  MPI_File_close(&file);
}

static void polls(void) {
  MPI_Request request;
  int flag;
  post(0, 1, WORLD, &request);
  for (int poll = 0; poll < 500; ++poll) MPI_Test(&request, &flag, IGNORE);
  for (int poll = 0; poll < 300; ++poll) MPI_Iprobe(other, 2, WORLD, &flag, IGNORE);
  MPI_Barrier(WORLD);
  send_to(1, other, 1, WORLD);
  MPI_Wait(&request, IGNORE);
}

static void* converse(void* argument) {
  const int tag = *(int*)argument;
  char room[64];
  for (int size = 1; size <= 25; ++size) {
    MPI_Request requests[2];
    MPI_Irecv(room, 64, MPI_CHAR, other, tag, WORLD, &requests[0]);
    MPI_Isend(out, size, MPI_CHAR, other, tag, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  return NULL;
}

static void threads(void) {
  pthread_t workers[3];
  int tags[3] = {0, 1, 2};
  for (int index = 0; index < 3; ++index) pthread_create(&workers[index], NULL, converse, &tags[index]);
  for (int index = 0; index < 3; ++index) pthread_join(workers[index], NULL);
}

static void change_options(void) {
  const int masks[] = {EXTRAE_ENABLE_ALL_OPTIONS & ~EXTRAE_MPI_OPTION, EXTRAE_MPI_OPTION,
                       EXTRAE_ENABLE_ALL_OPTIONS};
  for (int step = 0; step < 3; ++step) {
    Extrae_set_options(masks[step]);
    swap(1, step, WORLD);
  }
  Extrae_set_options(EXTRAE_MPI_OPTION);
}

/* Stands in for the counters module: each reading is event 2000, in the raw format's two words. */
static size_t read_counters(uint64_t* words) {
  words[0] = 32 | (uint64_t)2000 << 32;
  words[1] = 1;
  return 2;
}

static void options(void) {
  static const extrae_counter_hooks_t hooks = {read_counters, NULL};
  Extrae_get_interface()->set_counter_hooks(&hooks);
  change_options();
}

static void bursts(void) {
  Extrae_tracing_mode(100000000);
  for (int step = 0; step < 20; ++step) swap(10, 1, WORLD);
  usleep(150 * 1000);
  MPI_Barrier(WORLD);
  Extrae_tracing_mode(0);
  swap(10, 2, WORLD);
}

static void steps(void) {
  for (int step = 0; step < 5; ++step) {
    swap(1, step, WORLD);
    MPI_Barrier(WORLD);
  }
}

static void one_task(void) {
  Extrae_set_tracing_tasks(7, 1);
  MPI_Barrier(WORLD);
}

static void peek(void) {
  if (me == 0) {
    for (int size = 1; size <= 3; ++size) send_to(size, 1, 1, WORLD);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    send_to(1, 99, 1, WORLD);
    return;
  }
  MPI_Request requests[2];
  for (int slot = 0; slot < 2; ++slot) {
    post(slot, 1, WORLD, requests);
    for (int is_done = 0; !is_done;) MPI_Request_get_status(requests[slot], &is_done, IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Wait(&requests[1], IGNORE);
  take(0, 1, WORLD);
}

static void in_flight(void) {
  for (int size = 1; size <= 6; ++size) {
    if (me == 0) send_to(size, 1, 1, WORLD);
    MPI_Barrier(WORLD);
    if (me == 1) take(0, 1, WORLD);
  }
}

/* Every message has the same ranks and tag, and its size says which it is. */
static void pause_in_flight(void) {
  MPI_Request requests[3];
  MPI_Message message;
  if (me == 0) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    send_to(1, 1, 1, WORLD);
    send_to(2, 1, 1, WORLD);
    Extrae_shutdown();
    for (int size = 3; size <= 6; ++size) send_to(size, 1, 1, WORLD);
    MPI_Send(out, 1, MPI_DATATYPE_NULL, 1, 1, WORLD);
    for (int tag = 100; tag < 5000; ++tag)
      MPI_Sendrecv(out, 0, MPI_CHAR, 0, tag, in, 0, MPI_CHAR, 0, tag, WORLD, IGNORE);
    MPI_Send_init(out, 7, MPI_CHAR, 1, 1, WORLD, requests);
    MPI_Start(requests);
    MPI_Wait(requests, IGNORE);
    MPI_Request_free(requests);
    Extrae_restart();
    for (int size = 8; size <= 12; ++size) send_to(size, 1, 1, WORLD);
    MPI_Barrier(WORLD);
    for (int size = 13; size <= 14; ++size) send_to(size, 1, 1, WORLD);
    return;
  }
  take(0, 1, WORLD);
  Extrae_shutdown();
  take(0, 1, WORLD);
  Extrae_restart();
  for (int size = 3; size <= 7; ++size) take(0, 1, WORLD);
  post(0, 1, WORLD, requests); /* 8 is posted while recording */
  Extrae_shutdown();
  post(1, 1, WORLD, requests); /* 9 is not, and completes after 11 */
  MPI_Mprobe(0, 1, WORLD, &message, IGNORE);
  MPI_Wait(&requests[0], IGNORE);
  Extrae_restart();
  take(0, 1, WORLD);
  MPI_Mrecv(in, 256, MPI_CHAR, &message, IGNORE);
  MPI_Wait(&requests[1], IGNORE);
  take(0, 1, WORLD);
  MPI_Irecv(in[2], 256, MPI_CHAR, 0, 1, WORLD, &requests[2]); /* 13 is freed before it is sent */
  MPI_Request_free(&requests[2]);
  MPI_Barrier(WORLD);
  take(0, 1, WORLD);
}

/* The sender records more, and so loses more to a circular buffer. */
static void many(void) {
  for (int step = 0; step < 9000; ++step) {
    if (me == 0) Extrae_event(1001, step);
    if (me == 0) send_to(1 + step % 251, 1, 1, WORLD);
    if (me == 1) take(0, 1, WORLD);
  }
}

static void many_and_die(void) {
  many();
  MPI_Barrier(WORLD);
  _exit(3);
}

static jmp_buf before_error;
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature */
static void jump_out(MPI_Comm* comm, int* code, ...) {
  (void)comm, (void)code;
  longjmp(before_error, 1);
}

static void jump(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(jump_out, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  if (setjmp(before_error) == 0) send_to(1, 99, 1, WORLD);
  MPI_Barrier(WORLD);
  swap(1, 1, WORLD);
}

int main(int argc, char** argv) {
#define SCENARIO(name) \
  if (strcmp(argv[1], #name) == 0) name()
  int provided, is_finalized;
  MPI_Init_thread(&argc, &argv, strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                  &provided);
  MPI_Comm_rank(WORLD, &me);
  other = 1 - me;
  Extrae_event(1000, Extrae_is_initialized());
  SCENARIO(messages);
  SCENARIO(sizes);
  SCENARIO(polls);
  SCENARIO(threads);
  SCENARIO(options);
  SCENARIO(bursts);
  SCENARIO(steps);
  SCENARIO(one_task);
  SCENARIO(peek);
  SCENARIO(in_flight);
  SCENARIO(pause_in_flight);
  SCENARIO(many);
  SCENARIO(many_and_die);
  SCENARIO(jump);
  MPI_Finalize();
  MPI_Finalized(&is_finalized);
  if (strcmp(argv[1], "late") == 0) Extrae_event(1000, 9);
  return !is_finalized;
}
