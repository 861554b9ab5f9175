/* Repeats OpenSHMEM's operations on blocks that double in size. It takes no times: the trace has them.
 *   extrae run --with shmem -o sweep.prv -- oshrun -np 4 ./shmem_sweep [LARGEST_BLOCK [REPETITIONS]]
 *   extrae report sweep.prv --table ops
 */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

enum Operation { PUT, GET, BROADCAST, COLLECT, ALL_TO_ALL, SUM, COUNT };

struct Job {
  int pe;
  int pes;
  int* out; /* each buffer has a block for every PE */
  int* in;
  int* work;
};

static long flags[SHMEM_SYNC_SIZE];

/* A transfer is between each PE and the next. */
static void perform(const struct Job* job, enum Operation operation, long size) {
  const int next = (job->pe + 1) % job->pes;
  const int count = (int)(size / 4);
  switch (operation) {
    case PUT: shmem_putmem(job->in, job->out, size, next); break;
    case GET: shmem_getmem(job->in, job->out, size, next); break;
    case BROADCAST: shmem_broadcast32(job->in, job->out, count, 0, 0, 0, job->pes, flags); break;
    case COLLECT: shmem_fcollect32(job->in, job->out, count, 0, 0, job->pes, flags); break;
    case ALL_TO_ALL: shmem_alltoall32(job->in, job->out, count, 0, 0, job->pes, flags); break;
    default: shmem_int_sum_to_all(job->in, job->out, count, 0, 0, job->pes, job->work, flags);
  }
}

int main(int argc, char** argv) {
  for (int index = 0; index < SHMEM_SYNC_SIZE; ++index) flags[index] = SHMEM_SYNC_VALUE;
  shmem_init();
  struct Job job = {shmem_my_pe(), shmem_n_pes(), NULL, NULL, NULL};
  const long largest = argc > 1 ? strtol(argv[1], NULL, 10) : 1L << 20;
  const long repetitions = argc > 2 ? strtol(argv[2], NULL, 10) : 20;
  if (largest >= 4 && largest <= 1L << 29) {
    job.out = shmem_calloc(job.pes, largest);
    job.in = shmem_calloc(job.pes, largest);
    job.work = shmem_malloc(largest + SHMEM_REDUCE_MIN_WRKDATA_SIZE * sizeof(int));
  }
  if (job.pes < 2 || repetitions < 1 || job.out == NULL || job.in == NULL || job.work == NULL) {
    if (job.pe == 0)
      fputs("shmem_sweep needs 2 PEs, blocks of 4 bytes or more that fit the heap, and a repetition\n",
            stderr);
    shmem_finalize();
    return 2;
  }

  for (enum Operation operation = PUT; operation < COUNT; ++operation) {
    for (long size = 4; size <= largest; size *= 2) {
      for (long repetition = 0; repetition < repetitions; ++repetition) {
        shmem_barrier_all(); /* or the time would include waiting for late PEs */
        perform(&job, operation, size);
      }
    }
  }

  shmem_free(job.work);
  shmem_free(job.in);
  shmem_free(job.out);
  shmem_finalize();
  return 0;
}
