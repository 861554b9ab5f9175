"""Two ranks take turns, so each works for half of the time."""

import time

from mpi4py import MPI

world = MPI.COMM_WORLD
for turn in range(4):
    if turn % 2 == world.rank:
        time.sleep(0.1)
        world.Send(bytes(400), 1 - world.rank, turn)
    else:
        world.Recv(bytearray(400), 1 - world.rank, turn)
world.Allreduce(MPI.IN_PLACE, [bytearray(8), MPI.INT])

try:
    world.Isendrecv_replace(bytearray(8), 1 - world.rank, 9).Wait()
except NotImplementedError:
    print("there is no MPI_Isendrecv_replace")
