/* Another tool on MPI's profiling interface. It makes receives nonblocking, and asks for the rank at each
 * send. */
#include <mpi.h>
#include <stdio.h>

static int sends, receives;

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  int own;
  PMPI_Comm_rank(comm, &own);
  ++sends;
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int MPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  MPI_Request request;
  ++receives;
  PMPI_Irecv(buf, count, datatype, source, tag, comm, &request);
  return PMPI_Wait(&request, status);
}

int MPI_Finalize(void) {
  printf("%d sends, %d receives\n", sends, receives);
  return PMPI_Finalize();
}
