/* Calls that MPI 3 and 4 added, for two ranks. The argument chooses a pattern. */
#include <mpi.h>
#include <string.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#define MPI_Bcast_init MPIX_Bcast_init
#endif

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int me, other, out[64], in[64];

static void persistent_collectives(void) {
  MPI_Request requests[2];
  MPI_Allreduce_init(out, in, 2, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Bcast_init(out + 8, 3, MPI_INT, 1, WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], IGNORE);
  MPI_Startall(2, requests);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  for (int index = 0; index < 2; ++index) MPI_Request_free(&requests[index]);
}

static void one_sided_requests(void) {
  int* base;
  MPI_Win window;
  MPI_Request requests[4];
  MPI_Win_allocate(sizeof in, sizeof(int), MPI_INFO_NULL, WORLD, &base, &window);
  MPI_Win_lock_all(0, window);
  MPI_Rput(out, 1, MPI_INT, other, 0, 1, MPI_INT, window, &requests[0]);
  MPI_Rget(in, 2, MPI_INT, other, 8, 2, MPI_INT, window, &requests[1]);
  MPI_Raccumulate(out, 3, MPI_INT, other, 16, 3, MPI_INT, MPI_SUM, window, &requests[2]);
  MPI_Rget_accumulate(out, 4, MPI_INT, in + 8, 4, MPI_INT, other, 24, 4, MPI_INT, MPI_SUM, window,
                      &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void requests(void) {
  persistent_collectives();
  one_sided_requests();
}

#if MPI_VERSION >= 4
static void large_counts(void) {
  const MPI_Count counts[2] = {1, 3};
  const MPI_Aint places[2] = {0, 1};
  MPI_Request request;
  MPI_Sendrecv_c(out, 5, MPI_INT, other, 1, in, 64, MPI_INT, other, 1, WORLD, IGNORE);
  MPI_Allgatherv_c(out, counts[me], MPI_INT, in, counts, places, MPI_INT, WORLD);
  /* Alone, a rank moves no data, so this needs no memory. */
  MPI_Ibcast_c(out, 5000000000, MPI_BYTE, 0, MPI_COMM_SELF, &request);
  MPI_Wait(&request, IGNORE);
}

static void exchanges(void) {
  MPI_Request request;
  MPI_Isendrecv(out, 2 + me, MPI_INT, other, 1, in, 64, MPI_INT, other, 1, WORLD, &request);
  MPI_Wait(&request, IGNORE);
  MPI_Isendrecv_replace(in, 4, MPI_INT, other, 2, other, MPI_ANY_TAG, WORLD, &request);
  MPI_Wait(&request, IGNORE);
}

/* Rank 1 takes the second and the third of four messages with wildcards, for which MPICH gives no status. */
static void wildcards(void) {
  MPI_Request request;
  if (me == 0) {
    for (int count = 1; count <= 4; ++count) MPI_Send(out, count, MPI_INT, 1, count == 2 ? 6 : 5, WORLD);
    return;
  }
  MPI_Recv(in, 64, MPI_INT, 0, 5, WORLD, IGNORE);
  for (int step = 0; step < 2; ++step) {
    MPI_Isendrecv(out, 0, MPI_INT, 1, 7, in, 64, MPI_INT, step == 0 ? 0 : MPI_ANY_SOURCE,
                  step == 0 ? MPI_ANY_TAG : 5, WORLD, &request);
    MPI_Recv(in + 32, 0, MPI_INT, 1, 7, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
  }
  MPI_Recv(in, 64, MPI_INT, 0, 5, WORLD, IGNORE);
}

/* Two pairs of requests and a plain message share a tag, and the two sides start them in different orders. */
static void partitions(void) {
  MPI_Request requests[2];
  for (int index = 0; index < 2; ++index) {
    if (me == 0) MPI_Psend_init(out, 4, 2 + 2 * index, MPI_INT, 1, 3, WORLD, MPI_INFO_NULL, &requests[index]);
    if (me == 1)
      MPI_Precv_init(in + 32 * index, 2, 4 + 4 * index, MPI_INT, 0, 3, WORLD, MPI_INFO_NULL,
                     &requests[index]);
  }
  for (int round = 0; round < 2; ++round) {
    if (me == 0) MPI_Send(out, 1, MPI_INT, 1, 3, WORLD);
    for (int index = 0; index < 2; ++index) MPI_Start(&requests[index ^ me ^ 1]);
    for (int index = 1; me == 0 && index >= 0; --index) {
      MPI_Pready(3, requests[index]);
      MPI_Pready_list(1, (int[]){2}, requests[index]);
      MPI_Pready_range(0, 1, requests[index]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (me == 1) MPI_Recv(in, 1, MPI_INT, 0, 3, WORLD, IGNORE);
  }
  for (int index = 0; index < 2; ++index) MPI_Request_free(&requests[index]);
}

static void messages(void) {
  large_counts();
  exchanges();
  partitions();
}

static int session(void) {
  MPI_Session own;
  MPI_Group group;
  MPI_Comm everyone;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &own);
  MPI_Group_from_session_pset(own, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "everyone", MPI_INFO_NULL, MPI_ERRORS_RETURN, &everyone);
  MPI_Comm_rank(everyone, &me);
  MPI_Sendrecv(out, 1 + me, MPI_INT, 1 - me, 1, in, 64, MPI_INT, 1 - me, 1, everyone, IGNORE);
  MPI_Group_free(&group);
  MPI_Comm_free(&everyone);
  return MPI_Session_finalize(&own);
}
#endif

int main(int argc, char** argv) {
#if MPI_VERSION >= 4
  if (strcmp(argv[1], "session") == 0) return session();
#endif
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  other = 1 - me;
  if (strcmp(argv[1], "exchange") == 0)
    MPI_Sendrecv_replace(in, 1, MPI_INT, other, 1, other, 1, WORLD, IGNORE);
  if (strcmp(argv[1], "requests") == 0) requests();
#if MPI_VERSION >= 4
  if (strcmp(argv[1], "messages") == 0) messages();
  if (strcmp(argv[1], "wildcards") == 0) wildcards();
#endif
  return MPI_Finalize();
}
