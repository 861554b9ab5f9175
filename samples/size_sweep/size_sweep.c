/* Repeats MPI's operations on blocks that double in size. It takes no times: the trace has them.
 *   extrae run --with mpi -o sweep.prv -- mpirun -np 4 ./size_sweep [LARGEST_BLOCK [REPETITIONS]]
 *   extrae report sweep.prv --table ops
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum Operation {
  SEND,
  PUT,
  GET,
  BROADCAST,
  SCATTER,
  GATHER,
  ALL_GATHER,
  ALL_TO_ALL,
  REDUCE,
  ALL_REDUCE,
  COUNT
};

struct Job {
  int rank;
  int ranks;
  char* out; /* each buffer has a block for every rank */
  char* in;
  MPI_Win window;
};

/* From the first rank to the last, which is the likeliest to be on another host. */
static void between_two(const struct Job* job, enum Operation operation, int size) {
  const int last = job->ranks - 1;
  if (operation == SEND) {
    if (job->rank == 0) MPI_Send(job->out, size, MPI_BYTE, last, 0, MPI_COMM_WORLD);
    if (job->rank == last) MPI_Recv(job->in, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return;
  }
  if (job->rank == 0 && operation == PUT)
    MPI_Put(job->out, size, MPI_BYTE, last, 0, size, MPI_BYTE, job->window);
  if (job->rank == 0 && operation == GET)
    MPI_Get(job->in, size, MPI_BYTE, last, 0, size, MPI_BYTE, job->window);
  MPI_Win_fence(0, job->window);
}

static void perform(const struct Job* job, enum Operation operation, int size) {
  MPI_Comm all = MPI_COMM_WORLD;
  const int numbers = size / (int)sizeof(int);
  switch (operation) {
    case BROADCAST: MPI_Bcast(job->out, size, MPI_BYTE, 0, all); break;
    case SCATTER: MPI_Scatter(job->out, size, MPI_BYTE, job->in, size, MPI_BYTE, 0, all); break;
    case GATHER: MPI_Gather(job->out, size, MPI_BYTE, job->in, size, MPI_BYTE, 0, all); break;
    case ALL_GATHER: MPI_Allgather(job->out, size, MPI_BYTE, job->in, size, MPI_BYTE, all); break;
    case ALL_TO_ALL: MPI_Alltoall(job->out, size, MPI_BYTE, job->in, size, MPI_BYTE, all); break;
    case REDUCE: MPI_Reduce(job->out, job->in, numbers, MPI_INT, MPI_SUM, 0, all); break;
    case ALL_REDUCE: MPI_Allreduce(job->out, job->in, numbers, MPI_INT, MPI_SUM, all); break;
    default: between_two(job, operation, size);
  }
}

int main(int argc, char** argv) {
  struct Job job;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
  const long largest = argc > 1 ? strtol(argv[1], NULL, 10) : 1L << 20;
  const long repetitions = argc > 2 ? strtol(argv[2], NULL, 10) : 20;
  if (job.ranks < 2 || largest < 4 || largest > 1L << 29 || repetitions < 1) {
    if (job.rank == 0)
      fputs("size_sweep needs 2 ranks, blocks of 4 bytes to 512 MiB, and a repetition\n", stderr);
    MPI_Finalize();
    return 2;
  }

  job.out = calloc(job.ranks, largest);
  job.in = calloc(job.ranks, largest);
  if (job.out == NULL || job.in == NULL) MPI_Abort(MPI_COMM_WORLD, 1);
  void* exposed = NULL;
  MPI_Win_allocate(largest, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &job.window);
  MPI_Win_fence(0, job.window);

  for (enum Operation operation = SEND; operation < COUNT; ++operation) {
    for (int size = 4; size <= largest; size *= 2) {
      for (long repetition = 0; repetition < repetitions; ++repetition) {
        MPI_Barrier(MPI_COMM_WORLD); /* or the time would include waiting for late ranks */
        perform(&job, operation, size);
      }
    }
  }

  MPI_Win_free(&job.window);
  free(job.out);
  free(job.in);
  MPI_Finalize();
  return 0;
}
