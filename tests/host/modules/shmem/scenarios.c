/* OpenSHMEM programs with known traffic. The argument picks one. */
#include <mpi.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

static long flags[SHMEM_SYNC_SIZE];
static long lock;
static long number;
static long signal_word;
static long out[32];
static long in[32];
static long work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 32];
static double real;
static long double wide;

static void require(int condition) {
  if (!condition) abort();
}

/* The results show that arguments of each shape reach the library. */
static void access_pe(int pe) {
  shmem_ctx_t context;
  require(shmem_ctx_create(0, &context) == 0);
  const long values[4] = {1, 2, 3, 4};
  long back[4] = {0};
  shmem_long_put(in, values, 4, pe);
  shmem_ctx_put128_nbi(context, in + 4, values, 1, pe);
  shmem_ctx_quiet(context);
  shmem_ctx_destroy(context);
  shmem_long_iput(in + 8, values, 2, 1, 3, pe);
  shmem_double_p(&real, 2.5, pe);
  shmem_longdouble_p(&wide, 1.25L, pe);
  shmem_quiet();
  require(shmem_double_g(&real, pe) == 2.5 && shmem_longdouble_g(&wide, pe) == 1.25L);
  shmem_iget64(back, in + 8, 1, 2, 3, pe);
  require(back[2] == 3);
  shmem_getmem(back, in, 0, pe);
  shmem_getmem_nbi(back, in + 4, 16, pe);
  shmem_long_atomic_set(&number, 5, pe);
  shmem_fence();
  shmem_long_atomic_inc(&number, pe);
  shmem_quiet();
  require(shmem_long_fadd(&number, 4, pe) == 6);
  require(shmem_long_atomic_compare_swap(&number, 10, 7, pe) == 10);
  require(shmem_long_atomic_fetch(&number, pe) == 7);
}

/* For 4 PEs. */
static void every_kind(int pe) {
  if (pe == 0) access_pe(2);
  if (pe == 3) shmem_long_put(in, out, 5, pe);
  if (pe == 1) {
    for (int poll = 0; poll < 3; ++poll) require(!shmem_long_test(&signal_word, SHMEM_CMP_EQ, 9));
    require(shmem_long_test(&signal_word, SHMEM_CMP_EQ, 0));
    shmem_long_wait_until(&signal_word, SHMEM_CMP_EQ, 0);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
  }
  shmem_barrier_all();
  if (pe % 2 == 1) shmem_broadcast64(in, out, 3, 1, 1, 1, 2, flags);
  shmem_barrier_all();
  if (pe < 3) shmem_long_max_to_all(in, out, 2, 0, 0, 3, work, flags);
  shmem_barrier_all();
  shmem_collect64(in, out, 1 + 2 * (pe % 2), 0, 0, 4, flags);
}

int main(int argc, char** argv) {
  const char* scenario = argc > 1 ? argv[1] : "";
  for (int index = 0; index < SHMEM_SYNC_SIZE; ++index) flags[index] = SHMEM_SYNC_VALUE;
  const int starts_mpi = strcmp(scenario, "with_mpi") == 0;
  const int has_mpi = starts_mpi || strcmp(scenario, "with_mpi_unstarted") == 0;
  if (starts_mpi) MPI_Init(&argc, &argv);
  shmem_init();
  const int pe = shmem_my_pe();
  if (strcmp(scenario, "every_kind") == 0) {
    every_kind(pe);
  } else {
    shmem_long_put(in, out, 1 + pe, 1 - pe);
    shmem_long_put(in + 8, out, 5, pe);
    shmem_barrier_all();
  }
  if (has_mpi) {
    if (pe == 0) MPI_Send(out, 3, MPI_LONG, 1, 0, MPI_COMM_WORLD);
    if (pe == 1) MPI_Recv(in, 3, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (strcmp(scenario, "failure") == 0 && pe == 1) return 3;
  if (strcmp(scenario, "global_exit") == 0) {
    if (pe == 1) shmem_global_exit(3);
    shmem_long_wait_until(&signal_word, SHMEM_CMP_EQ, 1);
  }
  if (strcmp(scenario, "no_finalize") != 0) shmem_finalize();
  int has_ended = 1;
  if (starts_mpi) MPI_Finalized(&has_ended);
  if (!has_ended) MPI_Finalize();
  return 0;
}
