/* A little of everything that the exporters show, for three ranks. */
#include <mpi.h>

#define WORLD MPI_COMM_WORLD

enum { kRanks = 3, kRounds = 20 };

static int me, out[16], in[16];

/* Rank r of `ring` is task 2 - r, and sends r + 1 numbers to the next. */
static void pass_round(MPI_Comm ring) {
  const int rank = kRanks - 1 - me;
  MPI_Request requests[2];
  MPI_Irecv(in, 16, MPI_INT, MPI_ANY_SOURCE, 1, ring, &requests[0]);
  MPI_Isend(out, rank + 1, MPI_INT, (rank + 1) % kRanks, 1, ring, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Allreduce(out, in, 2, MPI_INT, MPI_SUM, WORLD);
}

/* Task 0 is one side, and tasks 1 and 2 are the other. */
static void cross_sides(void) {
  const int roots[kRanks] = {1, MPI_PROC_NULL, MPI_ROOT};
  MPI_Comm side, bridge;
  MPI_Comm_split(WORLD, me > 0, me, &side);
  MPI_Intercomm_create(side, 0, WORLD, me > 0 ? 0 : 1, 9, &bridge);
  if (me == 0) MPI_Send(out, 5, MPI_INT, 1, 2, bridge);
  if (me == 2) MPI_Recv(in, 5, MPI_INT, 0, 2, bridge, MPI_STATUS_IGNORE);
  MPI_Bcast(out, 1, MPI_INT, roots[me], bridge);
}

/* Each window is used by one task, so that ranks of a merge see different ones. */
static void use_windows(void) {
  for (int user = 1; user >= 0; --user) {
    MPI_Win window;
    MPI_Win_create(in, sizeof in, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (me == user && me == 1) MPI_Put(out, 3, MPI_INT, 2, 4, 3, MPI_INT, window);
    if (me == user && me == 0) MPI_Get(out, 2, MPI_INT, 1, 0, 2, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
  }
}

int main(int argc, char** argv) {
  const int sizes[2] = {1, kRanks}, periods[2] = {0, 1};
  MPI_Comm reversed, grid;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_split(WORLD, 0, -me, &reversed);
  MPI_Cart_create(reversed, 2, sizes, periods, 0, &grid);
  for (int round = 0; round < kRounds; ++round) pass_round(grid);
  MPI_Reduce(out, in, 4, MPI_INT, MPI_SUM, 0, reversed);
  cross_sides();
  use_windows();
  return MPI_Finalize();
}
