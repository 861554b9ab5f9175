/* Makes one run of all UPC threads, and has one of them write its outputs. Every thread takes part in the
 * exchanges whatever its settings, so threads that differ cannot hang. They go through shared cells rather
 * than barriers, because a UPC barrier may spin and take the core from a thread that still works. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "adapter.h"
#include "records.h"

/* Each exchange has its own cells on every thread, which hold a value plus 1 once it has come. */
typedef enum { FIND_JOB, FIND_WRITER, HAVE_CLOSED, HAS_WRITTEN, EXCHANGE_COUNT } exchange_t;
enum { FROM_PARENT, FROM_FIRST_CHILD, FROM_SECOND_CHILD, CELLS_IN_EXCHANGE };

static const uint64_t nobody = UINT64_MAX - 1;

/* The lowest UPC thread of this process, which ends its recording. It is settled after FIND_JOB. */
static int leader = INT_MAX;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static uint64_t receive(gasp_context_t context, exchange_t exchange, int cell) {
  const long longest_pause_ns = 10000000;
  struct timespec pause = {0, 0};
  uint64_t value = 0;
  while ((value = extrae_upc_load(&context->cells, (int)exchange * CELLS_IN_EXCHANGE + cell)) == 0) {
    if (pause.tv_nsec < longest_pause_ns) pause.tv_nsec += 20000 + pause.tv_nsec / 4;
    nanosleep(&pause, NULL);
  }
  return value - 1;
}

static void send(gasp_context_t context, exchange_t exchange, int cell, int thread, uint64_t value) {
  extrae_upc_store(&context->cells, thread, (int)exchange * CELLS_IN_EXCHANGE + cell, value + 1);
}

/* Down a binary tree. */
static uint64_t broadcast(gasp_context_t context, exchange_t exchange, int root, uint64_t value) {
  const int threads = context->threads;
  const int node = (context->thread - root + threads) % threads;
  if (node != 0) value = receive(context, exchange, FROM_PARENT);
  for (int child = 2 * node + 1; child <= 2 * node + 2 && child < threads; ++child)
    send(context, exchange, FROM_PARENT, (child + root) % threads, value);
  return value;
}

static uint64_t least_of_all(gasp_context_t context, exchange_t exchange, uint64_t value) {
  const int node = context->thread;
  for (int side = 0; side < 2 && 2 * node + 1 + side < context->threads; ++side) {
    const uint64_t other = receive(context, exchange, FROM_FIRST_CHILD + side);
    if (other < value) value = other;
  }
  if (node != 0) send(context, exchange, FROM_FIRST_CHILD + (node - 1) % 2, (node - 1) / 2, value);
  return broadcast(context, exchange, 0, value);
}

static void define(gasp_context_t context, enum record_tag tag, const void* payload, size_t size) {
  batch_t batch = {0};
  if (size > 0) {
    add_payload(&batch, tag, payload, size);
  } else {
    add_record(&batch, tag, 0);
  }
  context->runtime->write_definitions(batch.words, batch.size, tag != RECORD_BARRIER_EXIT);
}

/* Each UPC thread is a task, also if it shares its process. */
static void claim_task(gasp_context_t context) {
  const extrae_interface_t* runtime = context->runtime;
  pthread_mutex_lock(&mutex);
  if (context->thread < leader) {
    leader = context->thread;
    runtime->set_task_id((unsigned)leader);
    runtime->set_task_count((unsigned)context->threads);
  }
  /* As for MPI, the run then outlasts the program's own Extrae_fini. */
  runtime->init(EXTRAE_FRONT_END_MPI);
  pthread_mutex_unlock(&mutex);

  char text[64];
  snprintf(text, sizeof text, "UPC thread %d", context->thread);
  runtime->name_this_thread(text);
  const int size =
      snprintf(text, sizeof text, "thread_task%c%ld;%d", 0, syscall(SYS_gettid), context->thread);
  define(context, RECORD_PROPERTY, text, (size_t)size);
  const struct {
    uint64_t global_id;
    uint32_t number, size, run_mark, first, count, stride;
  } world = {1, WORLD, (uint32_t)context->threads, UINT32_MAX, 0, (uint32_t)context->threads, 1};
  define(context, RECORD_COMMUNICATOR, &world, sizeof world);
}

static uint64_t propose_job(void) {
  struct timespec now = {0, 0};
  clock_gettime(CLOCK_REALTIME, &now);
  const uint64_t time = (uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec;
  return (time ^ (uint64_t)getpid() << 40) >> 1 | 1;
}

void extrae_gasp_join_job(gasp_context_t context) {
  context->thread = extrae_upc_mythread();
  context->threads = extrae_upc_threads();
  claim_task(context);
  char setting[8];
  context->runtime->get_setting("local_transfers", setting, sizeof setting);
  context->records_local_accesses = setting[0] == '1';

  const int is_tracing = Extrae_is_initialized() != EXTRAE_NOT_INITIALIZED;
  if (!extrae_upc_allocate(&context->cells, EXCHANGE_COUNT * CELLS_IN_EXCHANGE)) {
    if (is_tracing) context->runtime->warn("the shared heap is full, so each UPC process ends its run alone");
    return;
  }
  define(context, RECORD_BARRIER_EXIT, NULL, 0); /* it aligns the clocks of different hosts */
  const uint64_t job = least_of_all(context, FIND_JOB, is_tracing ? propose_job() : nobody);
  context->has_exchanges = job != nobody;
  if (is_tracing) context->runtime->join_job(job);
}

/* The run ends here, since a runtime may leave with _exit, or kill the threads that are slow to. */
void extrae_gasp_end_job(gasp_context_t context) {
  if (!context->has_exchanges) return;
  const extrae_interface_t* runtime = context->runtime;
  const int leads = context->thread == leader;
  const int has_outputs = leads && runtime->writes_outputs();
  const uint64_t writer =
      least_of_all(context, FIND_WRITER, has_outputs ? (uint64_t)context->thread : nobody);
  const int writes = writer == (uint64_t)context->thread;
  if (has_outputs && !writes) runtime->end_run_without_outputs();
  if (leads && !has_outputs) runtime->end_run();
  least_of_all(context, HAVE_CLOSED, 0);
  if (writes) runtime->end_run();
  if (writer != nobody) broadcast(context, HAS_WRITTEN, (int)writer, 0);
}

/* The other threads are about to be killed, and their events so far are in their files. A second thread of
 * this process that exits too must wait for the outputs. */
void extrae_gasp_end_alone(gasp_context_t context) {
  pthread_mutex_lock(&mutex);
  context->runtime->end_run();
  pthread_mutex_unlock(&mutex);
}
