// Every MPI call that is taken over. The entry points, labels, states and the live log all come from here.
//
// X(C name, Fortran name, forms, family, Paraver value, Paraver state, kind, parameters)
//
// A call whose forms include LARGE also has a name that ends in _c and takes 64-bit counts. One with MPIX
// also has that prefix, under which Open MPI offered it before MPI 4. All forms are recorded as the same
// call. Values below 300 are Extrae's, and the others are for calls that it does not record. The logic of a
// kind finds its arguments by the names of the parameters; see modules/mpi/calls.h.
#pragma once

// clang-format off
#define EXTRAE_MPI_CALLS(X) \
  X(Send, send, LARGE, kPointToPoint, 1, 4, kSend, "buf count datatype dest tag comm") \
  X(Bsend, bsend, LARGE, kPointToPoint, 33, 4, kSend, "buf count datatype dest tag comm") \
  X(Ssend, ssend, LARGE, kPointToPoint, 34, 4, kSend, "buf count datatype dest tag comm") \
  X(Rsend, rsend, LARGE, kPointToPoint, 35, 4, kSend, "buf count datatype dest tag comm") \
  X(Isend, isend, LARGE, kPointToPoint, 3, 10, kSend, "buf count datatype dest tag comm request") \
  X(Ibsend, ibsend, LARGE, kPointToPoint, 36, 10, kSend, "buf count datatype dest tag comm request") \
  X(Issend, issend, LARGE, kPointToPoint, 37, 10, kSend, "buf count datatype dest tag comm request") \
  X(Irsend, irsend, LARGE, kPointToPoint, 38, 10, kSend, "buf count datatype dest tag comm request") \
  X(Send_init, send_init, LARGE, kPointToPoint, 117, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Bsend_init, bsend_init, LARGE, kPointToPoint, 112, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Ssend_init, ssend_init, LARGE, kPointToPoint, 122, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Rsend_init, rsend_init, LARGE, kPointToPoint, 121, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Recv, recv, LARGE, kPointToPoint, 2, 3, kReceive, "buf count datatype source tag comm status") \
  X(Irecv, irecv, LARGE, kPointToPoint, 4, 11, kReceive, "buf count datatype source tag comm request") \
  X(Recv_init, recv_init, LARGE, kPointToPoint, 116, 11, kPersistent, "buf count datatype source tag comm request") \
  X(Sendrecv, sendrecv, LARGE, kPointToPoint, 41, 16, kExchange, "sendbuf sendcount sendtype dest sendtag recvbuf recvcount recvtype source recvtag comm status") \
  X(Sendrecv_replace, sendrecv_replace, LARGE, kPointToPoint, 42, 16, kExchange, "buf count datatype dest sendtag source recvtag comm status") \
  X(Isendrecv, isendrecv, LARGE, kPointToPoint, 301, 16, kPostExchange, "sendbuf sendcount sendtype dest sendtag recvbuf recvcount recvtype source recvtag comm request") \
  X(Isendrecv_replace, isendrecv_replace, LARGE, kPointToPoint, 302, 16, kPostExchange, "buf count datatype dest sendtag source recvtag comm request") \
  X(Psend_init, psend_init, PLAIN, kPointToPoint, 303, 10, kPersistent, "buf partitions count datatype dest tag comm info request") \
  X(Precv_init, precv_init, PLAIN, kPointToPoint, 304, 11, kPersistent, "buf partitions count datatype source tag comm info request") \
  X(Probe, probe, PLAIN, kPointToPoint, 61, 6, kProbe, "source tag comm status") \
  X(Iprobe, iprobe, PLAIN, kPointToPoint, 62, 6, kProbe, "source tag comm flag status") \
  X(Mprobe, mprobe, PLAIN, kPointToPoint, 190, 6, kProbe, "source tag comm message status") \
  X(Improbe, improbe, PLAIN, kPointToPoint, 191, 6, kProbe, "source tag comm flag message status") \
  X(Mrecv, mrecv, LARGE, kPointToPoint, 192, 3, kReceive, "buf count datatype message status") \
  X(Imrecv, imrecv, LARGE, kPointToPoint, 193, 11, kReceive, "buf count datatype message request") \
  X(Wait, wait, PLAIN, kPointToPoint, 5, 8, kWait, "request status") \
  X(Waitall, waitall, PLAIN, kPointToPoint, 6, 8, kWait, "count requests statuses") \
  X(Waitany, waitany, PLAIN, kPointToPoint, 59, 8, kWait, "count requests index status") \
  X(Waitsome, waitsome, PLAIN, kPointToPoint, 60, 8, kWait, "count requests outcount indices statuses") \
  X(Cancel, cancel, PLAIN, kPointToPoint, 40, 15, kPlain, "request") \
  X(Test, test, PLAIN, kOther, 39, 8, kTest, "request flag status") \
  X(Testall, testall, PLAIN, kOther, 125, 8, kTest, "count requests flag statuses") \
  X(Testany, testany, PLAIN, kOther, 126, 8, kTest, "count requests index flag status") \
  X(Testsome, testsome, PLAIN, kOther, 128, 8, kTest, "count requests outcount indices statuses") \
  X(Request_get_status, request_get_status, PLAIN, kOther, 153, 8, kProbe, "request flag status") \
  X(Start, start, PLAIN, kOther, 123, 10, kStart, "request") \
  X(Startall, startall, PLAIN, kOther, 124, 10, kStart, "count requests") \
  X(Request_free, request_free, PLAIN, kOther, 115, 15, kFreeRequest, "request") \
  X(Pready, pready, PLAIN, kOther, 305, 10, kReady, "partition request") \
  X(Pready_range, pready_range, PLAIN, kOther, 306, 10, kReady, "partition_low partition_high request") \
  X(Pready_list, pready_list, PLAIN, kOther, 307, 10, kReady, "partitions indices request") \
  X(Parrived, parrived, PLAIN, kOther, 308, 8, kPoll, "request partition flag") \
  X(Buffer_detach, buffer_detach, LARGE, kOther, 309, 8, kPlain, "buffer size_out") \
  X(Barrier, barrier, PLAIN, kCollective, 8, 13, kBarrier, "comm") \
  X(Ibarrier, ibarrier, PLAIN, kCollective, 156, 13, kBarrier, "comm request") \
  X(Barrier_init, barrier_init, MPIX, kCollective, 311, 13, kBarrier, "comm info request") \
  X(Bcast, bcast, LARGE, kCollective, 7, 13, kBroadcast, "buffer count datatype root comm") \
  X(Ibcast, ibcast, LARGE, kCollective, 157, 13, kBroadcast, "buffer count datatype root comm request") \
  X(Bcast_init, bcast_init, LARGE_MPIX, kCollective, 312, 13, kBroadcast, "buffer count datatype root comm info request") \
  X(Reduce, reduce, LARGE, kCollective, 9, 13, kReduce, "sendbuf recvbuf count datatype op root comm") \
  X(Ireduce, ireduce, LARGE, kCollective, 154, 13, kReduce, "sendbuf recvbuf count datatype op root comm request") \
  X(Reduce_init, reduce_init, LARGE_MPIX, kCollective, 313, 13, kReduce, "sendbuf recvbuf count datatype op root comm info request") \
  X(Allreduce, allreduce, LARGE, kCollective, 10, 13, kAllReduce, "sendbuf recvbuf count datatype op comm") \
  X(Iallreduce, iallreduce, LARGE, kCollective, 155, 13, kAllReduce, "sendbuf recvbuf count datatype op comm request") \
  X(Allreduce_init, allreduce_init, LARGE_MPIX, kCollective, 314, 13, kAllReduce, "sendbuf recvbuf count datatype op comm info request") \
  X(Scan, scan, LARGE, kCollective, 30, 13, kAllReduce, "sendbuf recvbuf count datatype op comm") \
  X(Iscan, iscan, LARGE, kCollective, 167, 13, kAllReduce, "sendbuf recvbuf count datatype op comm request") \
  X(Scan_init, scan_init, LARGE_MPIX, kCollective, 315, 13, kAllReduce, "sendbuf recvbuf count datatype op comm info request") \
  X(Exscan, exscan, LARGE, kCollective, 214, 13, kAllReduce, "sendbuf recvbuf count datatype op comm") \
  X(Iexscan, iexscan, LARGE, kCollective, 215, 13, kAllReduce, "sendbuf recvbuf count datatype op comm request") \
  X(Exscan_init, exscan_init, LARGE_MPIX, kCollective, 316, 13, kAllReduce, "sendbuf recvbuf count datatype op comm info request") \
  X(Reduce_scatter, reduce_scatter, LARGE, kCollective, 80, 13, kReduceScatter, "sendbuf recvbuf recvcounts datatype op comm") \
  X(Ireduce_scatter, ireduce_scatter, LARGE, kCollective, 166, 13, kReduceScatter, "sendbuf recvbuf recvcounts datatype op comm request") \
  X(Reduce_scatter_init, reduce_scatter_init, LARGE_MPIX, kCollective, 317, 13, kReduceScatter, "sendbuf recvbuf recvcounts datatype op comm info request") \
  X(Reduce_scatter_block, reduce_scatter_block, LARGE, kCollective, 168, 13, kReduceScatter, "sendbuf recvbuf recvcount datatype op comm") \
  X(Ireduce_scatter_block, ireduce_scatter_block, LARGE, kCollective, 169, 13, kReduceScatter, "sendbuf recvbuf recvcount datatype op comm request") \
  X(Reduce_scatter_block_init, reduce_scatter_block_init, LARGE_MPIX, kCollective, 318, 13, kReduceScatter, "sendbuf recvbuf recvcount datatype op comm info request") \
  X(Gather, gather, LARGE, kCollective, 13, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm") \
  X(Igather, igather, LARGE, kCollective, 162, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm request") \
  X(Gather_init, gather_init, LARGE_MPIX, kCollective, 319, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm info request") \
  X(Gatherv, gatherv, LARGE, kCollective, 14, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype root comm") \
  X(Igatherv, igatherv, LARGE, kCollective, 163, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype root comm request") \
  X(Gatherv_init, gatherv_init, LARGE_MPIX, kCollective, 320, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype root comm info request") \
  X(Scatter, scatter, LARGE, kCollective, 15, 13, kScatter, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm") \
  X(Iscatter, iscatter, LARGE, kCollective, 164, 13, kScatter, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm request") \
  X(Scatter_init, scatter_init, LARGE_MPIX, kCollective, 321, 13, kScatter, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm info request") \
  X(Scatterv, scatterv, LARGE, kCollective, 16, 13, kScatter, "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype root comm") \
  X(Iscatterv, iscatterv, LARGE, kCollective, 165, 13, kScatter, "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype root comm request") \
  X(Scatterv_init, scatterv_init, LARGE_MPIX, kCollective, 322, 13, kScatter, "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype root comm info request") \
  X(Allgather, allgather, LARGE, kCollective, 17, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Iallgather, iallgather, LARGE, kCollective, 160, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Allgather_init, allgather_init, LARGE_MPIX, kCollective, 323, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm info request") \
  X(Allgatherv, allgatherv, LARGE, kCollective, 18, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Iallgatherv, iallgatherv, LARGE, kCollective, 161, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Allgatherv_init, allgatherv_init, LARGE_MPIX, kCollective, 324, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm info request") \
  X(Alltoall, alltoall, LARGE, kCollective, 11, 13, kAllToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Ialltoall, ialltoall, LARGE, kCollective, 158, 13, kAllToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Alltoall_init, alltoall_init, LARGE_MPIX, kCollective, 325, 13, kAllToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm info request") \
  X(Alltoallv, alltoallv, LARGE, kCollective, 12, 13, kAllToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Ialltoallv, ialltoallv, LARGE, kCollective, 159, 13, kAllToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Alltoallv_init, alltoallv_init, LARGE_MPIX, kCollective, 326, 13, kAllToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm info request") \
  X(Alltoallw, alltoallw, LARGE, kCollective, 170, 13, kAllToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm") \
  X(Ialltoallw, ialltoallw, LARGE, kCollective, 171, 13, kAllToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm request") \
  X(Alltoallw_init, alltoallw_init, LARGE_MPIX, kCollective, 327, 13, kAllToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm info request") \
  X(Neighbor_allgather, neighbor_allgather, LARGE, kCollective, 174, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Ineighbor_allgather, ineighbor_allgather, LARGE, kCollective, 175, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Neighbor_allgather_init, neighbor_allgather_init, LARGE_MPIX, kCollective, 328, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm info request") \
  X(Neighbor_allgatherv, neighbor_allgatherv, LARGE, kCollective, 176, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Ineighbor_allgatherv, ineighbor_allgatherv, LARGE, kCollective, 177, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Neighbor_allgatherv_init, neighbor_allgatherv_init, LARGE_MPIX, kCollective, 329, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm info request") \
  X(Neighbor_alltoall, neighbor_alltoall, LARGE, kCollective, 178, 13, kNeighborToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Ineighbor_alltoall, ineighbor_alltoall, LARGE, kCollective, 179, 13, kNeighborToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Neighbor_alltoall_init, neighbor_alltoall_init, LARGE_MPIX, kCollective, 330, 13, kNeighborToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm info request") \
  X(Neighbor_alltoallv, neighbor_alltoallv, LARGE, kCollective, 180, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Ineighbor_alltoallv, ineighbor_alltoallv, LARGE, kCollective, 181, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Neighbor_alltoallv_init, neighbor_alltoallv_init, LARGE_MPIX, kCollective, 331, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm info request") \
  X(Neighbor_alltoallw, neighbor_alltoallw, LARGE, kCollective, 182, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm") \
  X(Ineighbor_alltoallw, ineighbor_alltoallw, LARGE, kCollective, 183, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm request") \
  X(Neighbor_alltoallw_init, neighbor_alltoallw_init, LARGE_MPIX, kCollective, 332, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm info request") \
  X(Init, init, PLAIN, kOther, 31, 15, kInit, "argc argv") \
  X(Init_thread, init_thread, PLAIN, kOther, 31, 15, kInit, "argc argv required provided") \
  X(Finalize, finalize, PLAIN, kOther, 32, 15, kFinalize, "") \
  X(Session_init, session_init, PLAIN, kOther, 339, 15, kSessionInit, "info errhandler session") \
  X(Session_finalize, session_finalize, PLAIN, kOther, 340, 15, kSessionFinalize, "session") \
  X(Comm_rank, comm_rank, PLAIN, kOther, 19, 15, kQuery, "comm result") \
  X(Comm_size, comm_size, PLAIN, kOther, 20, 15, kQuery, "comm result") \
  X(Cart_coords, cart_coords, PLAIN, kOther, 45, 15, kPlain, "comm rank maxdims coords") \
  X(Comm_create, comm_create, PLAIN, kOther, 21, 15, kNewCommunicator, "comm group newcomm") \
  X(Comm_create_group, comm_create_group, PLAIN, kOther, 213, 15, kNewCommunicator, "comm group tag newcomm") \
  X(Comm_dup, comm_dup, PLAIN, kOther, 22, 15, kNewCommunicator, "comm newcomm") \
  X(Comm_dup_with_info, comm_dup_with_info, PLAIN, kOther, 211, 15, kNewCommunicator, "comm info newcomm") \
  X(Comm_split, comm_split, PLAIN, kOther, 23, 15, kNewCommunicator, "comm color key newcomm") \
  X(Comm_split_type, comm_split_type, PLAIN, kOther, 194, 15, kNewCommunicator, "comm split_type key info newcomm") \
  X(Cart_create, cart_create, PLAIN, kOther, 43, 15, kNewCommunicator, "comm ndims dims periods reorder newcomm") \
  X(Cart_sub, cart_sub, PLAIN, kOther, 49, 15, kNewCommunicator, "comm remain_dims newcomm") \
  X(Graph_create, graph_create, PLAIN, kOther, 54, 15, kNewCommunicator, "comm nnodes degrees edges reorder newcomm") \
  X(Dist_graph_create, dist_graph_create, PLAIN, kOther, 173, 15, kNewCommunicator, "comm nnodes sources degrees destinations weights info reorder newcomm") \
  X(Dist_graph_create_adjacent, dist_graph_create_adjacent, PLAIN, kOther, 212, 15, kNewCommunicator, "comm indegree sources sourceweights outdegree destinations destweights info reorder newcomm") \
  X(Intercomm_create, intercomm_create, PLAIN, kOther, 96, 15, kNewCommunicator, "local_comm local_leader peer_comm remote_leader tag newcomm") \
  X(Intercomm_merge, intercomm_merge, PLAIN, kOther, 97, 15, kNewCommunicator, "comm high newcomm") \
  X(Comm_idup, comm_idup, PLAIN, kOther, 341, 15, kNewCommunicator, "comm newcomm request") \
  X(Comm_idup_with_info, comm_idup_with_info, PLAIN, kOther, 342, 15, kNewCommunicator, "comm info newcomm request") \
  X(Comm_create_from_group, comm_create_from_group, PLAIN, kOther, 344, 15, kNewCommunicator, "group stringtag info errhandler newcomm") \
  X(Intercomm_create_from_groups, intercomm_create_from_groups, PLAIN, kOther, 345, 15, kNewCommunicator, "local_group local_leader remote_group remote_leader stringtag info errhandler newcomm") \
  X(Comm_accept, comm_accept, PLAIN, kOther, 346, 15, kNewCommunicator, "port_name info root local_comm newcomm") \
  X(Comm_connect, comm_connect, PLAIN, kOther, 347, 15, kNewCommunicator, "port_name info root local_comm newcomm") \
  X(Comm_join, comm_join, PLAIN, kOther, 348, 15, kNewCommunicator, "fd newcomm") \
  X(Comm_set_info, comm_set_info, PLAIN, kOther, 349, 15, kPlain, "comm info") \
  X(Comm_spawn, comm_spawn, PLAIN, kOther, 151, 15, kNewCommunicator, "command argv maxprocs info root comm newcomm errcodes") \
  X(Comm_spawn_multiple, comm_spawn_multiple, PLAIN, kOther, 152, 15, kNewCommunicator, "count commands argvs process_counts infos root comm newcomm errcodes") \
  X(Comm_free, comm_free, PLAIN, kOther, 25, 15, kFreeCommunicator, "freed") \
  X(Comm_disconnect, comm_disconnect, PLAIN, kOther, 343, 15, kFreeCommunicator, "freed") \
  X(Win_create, win_create, LARGE, kOneSided, 63, 15, kNewWindow, "base size disp_unit info comm newwin") \
  X(Win_allocate, win_allocate, LARGE, kOneSided, 355, 15, kNewWindow, "size disp_unit info comm baseptr newwin") \
  X(Win_allocate_shared, win_allocate_shared, LARGE, kOneSided, 356, 15, kNewWindow, "size disp_unit info comm baseptr newwin") \
  X(Win_create_dynamic, win_create_dynamic, PLAIN, kOneSided, 357, 15, kNewWindow, "info comm newwin") \
  X(Win_free, win_free, PLAIN, kOneSided, 64, 15, kFreeWindow, "freed") \
  X(Put, put, LARGE, kOneSided, 65, 17, kPut, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype win") \
  X(Get, get, LARGE, kOneSided, 66, 17, kGet, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype win") \
  X(Accumulate, accumulate, LARGE, kOneSided, 67, 17, kPut, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype op win") \
  X(Get_accumulate, get_accumulate, LARGE, kOneSided, 172, 17, kUpdate, "origin_addr origin_count origin_datatype result_addr result_count result_datatype target_rank target_disp target_count target_datatype op win") \
  X(Rput, rput, LARGE, kOneSided, 351, 17, kPut, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype win request") \
  X(Rget, rget, LARGE, kOneSided, 352, 17, kGet, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype win request") \
  X(Raccumulate, raccumulate, LARGE, kOneSided, 353, 17, kPut, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype op win request") \
  X(Rget_accumulate, rget_accumulate, LARGE, kOneSided, 354, 17, kUpdate, "origin_addr origin_count origin_datatype result_addr result_count result_datatype target_rank target_disp target_count target_datatype op win request") \
  X(Fetch_and_op, fetch_and_op, PLAIN, kOneSided, 184, 17, kUpdate, "origin_addr result_addr datatype target_rank target_disp op win") \
  X(Compare_and_swap, compare_and_swap, PLAIN, kOneSided, 185, 17, kUpdate, "origin_addr compare_addr result_addr datatype target_rank target_disp win") \
  X(Win_fence, win_fence, PLAIN, kOneSided, 68, 17, kPlain, "assert win") \
  X(Win_start, win_start, PLAIN, kOneSided, 69, 17, kPlain, "group assert win") \
  X(Win_complete, win_complete, PLAIN, kOneSided, 70, 17, kPlain, "win") \
  X(Win_post, win_post, PLAIN, kOneSided, 71, 17, kPlain, "group assert win") \
  X(Win_wait, win_wait, PLAIN, kOneSided, 72, 17, kPlain, "win") \
  X(Win_lock, win_lock, PLAIN, kOneSided, 74, 17, kPlain, "lock_type rank assert win") \
  X(Win_unlock, win_unlock, PLAIN, kOneSided, 75, 17, kPlain, "rank win") \
  X(Win_lock_all, win_lock_all, PLAIN, kOneSided, 358, 17, kPlain, "assert win") \
  X(Win_unlock_all, win_unlock_all, PLAIN, kOneSided, 359, 17, kPlain, "win") \
  X(Win_sync, win_sync, PLAIN, kOneSided, 360, 17, kPlain, "win") \
  X(Win_test, win_test, PLAIN, kOneSided, 361, 17, kPoll, "win flag") \
  X(Win_set_info, win_set_info, PLAIN, kOneSided, 362, 15, kPlain, "win info") \
  X(Win_flush, win_flush, PLAIN, kOneSided, 186, 17, kPlain, "rank win") \
  X(Win_flush_all, win_flush_all, PLAIN, kOneSided, 187, 17, kPlain, "win") \
  X(Win_flush_local, win_flush_local, PLAIN, kOneSided, 188, 17, kPlain, "rank win") \
  X(Win_flush_local_all, win_flush_local_all, PLAIN, kOneSided, 189, 17, kPlain, "win") \
  X(File_open, file_open, PLAIN, kFile, 141, 12, kPlain, "comm filename amode info fh") \
  X(File_close, file_close, PLAIN, kFile, 142, 12, kPlain, "fh") \
  X(File_read, file_read, LARGE, kFile, 143, 12, kFileAccess, "fh buf count datatype status") \
  X(File_read_all, file_read_all, LARGE, kFile, 144, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write, file_write, LARGE, kFile, 145, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write_all, file_write_all, LARGE, kFile, 146, 12, kFileAccess, "fh buf count datatype status") \
  X(File_read_at, file_read_at, LARGE, kFile, 147, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_read_at_all, file_read_at_all, LARGE, kFile, 148, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_write_at, file_write_at, LARGE, kFile, 149, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_write_at_all, file_write_at_all, LARGE, kFile, 150, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_read_all_begin, file_read_all_begin, LARGE, kFile, 195, 12, kFileAccess, "fh buf count datatype") \
  X(File_read_all_end, file_read_all_end, PLAIN, kFile, 196, 12, kPlain, "fh buf status") \
  X(File_read_at_all_begin, file_read_at_all_begin, LARGE, kFile, 197, 12, kFileAccess, "fh offset buf count datatype") \
  X(File_read_at_all_end, file_read_at_all_end, PLAIN, kFile, 198, 12, kPlain, "fh buf status") \
  X(File_read_ordered, file_read_ordered, LARGE, kFile, 199, 12, kFileAccess, "fh buf count datatype status") \
  X(File_read_ordered_begin, file_read_ordered_begin, LARGE, kFile, 200, 12, kFileAccess, "fh buf count datatype") \
  X(File_read_ordered_end, file_read_ordered_end, PLAIN, kFile, 201, 12, kPlain, "fh buf status") \
  X(File_read_shared, file_read_shared, LARGE, kFile, 202, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write_all_begin, file_write_all_begin, LARGE, kFile, 203, 12, kFileAccess, "fh buf count datatype") \
  X(File_write_all_end, file_write_all_end, PLAIN, kFile, 204, 12, kPlain, "fh buf status") \
  X(File_write_at_all_begin, file_write_at_all_begin, LARGE, kFile, 205, 12, kFileAccess, "fh offset buf count datatype") \
  X(File_write_at_all_end, file_write_at_all_end, PLAIN, kFile, 206, 12, kPlain, "fh buf status") \
  X(File_write_ordered, file_write_ordered, LARGE, kFile, 207, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write_ordered_begin, file_write_ordered_begin, LARGE, kFile, 208, 12, kFileAccess, "fh buf count datatype") \
  X(File_write_ordered_end, file_write_ordered_end, PLAIN, kFile, 209, 12, kPlain, "fh buf status") \
  X(File_write_shared, file_write_shared, LARGE, kFile, 210, 12, kFileAccess, "fh buf count datatype status") \
  X(File_iread, file_iread, LARGE, kFile, 371, 12, kFileAccess, "fh buf count datatype request") \
  X(File_iread_all, file_iread_all, LARGE, kFile, 372, 12, kFileAccess, "fh buf count datatype request") \
  X(File_iread_at, file_iread_at, LARGE, kFile, 373, 12, kFileAccess, "fh offset buf count datatype request") \
  X(File_iread_at_all, file_iread_at_all, LARGE, kFile, 374, 12, kFileAccess, "fh offset buf count datatype request") \
  X(File_iread_shared, file_iread_shared, LARGE, kFile, 375, 12, kFileAccess, "fh buf count datatype request") \
  X(File_iwrite, file_iwrite, LARGE, kFile, 376, 12, kFileAccess, "fh buf count datatype request") \
  X(File_iwrite_all, file_iwrite_all, LARGE, kFile, 377, 12, kFileAccess, "fh buf count datatype request") \
  X(File_iwrite_at, file_iwrite_at, LARGE, kFile, 378, 12, kFileAccess, "fh offset buf count datatype request") \
  X(File_iwrite_at_all, file_iwrite_at_all, LARGE, kFile, 379, 12, kFileAccess, "fh offset buf count datatype request") \
  X(File_iwrite_shared, file_iwrite_shared, LARGE, kFile, 380, 12, kFileAccess, "fh buf count datatype request") \
  X(File_set_view, file_set_view, PLAIN, kFile, 381, 12, kPlain, "fh offset etype filetype datarep info") \
  X(File_set_size, file_set_size, PLAIN, kFile, 382, 12, kPlain, "fh size") \
  X(File_preallocate, file_preallocate, PLAIN, kFile, 383, 12, kPlain, "fh size") \
  X(File_sync, file_sync, PLAIN, kFile, 384, 12, kPlain, "fh") \
  X(File_seek_shared, file_seek_shared, PLAIN, kFile, 385, 12, kPlain, "fh offset whence") \
  X(File_set_atomicity, file_set_atomicity, PLAIN, kFile, 386, 12, kPlain, "fh atomic") \
  X(File_set_info, file_set_info, PLAIN, kFile, 387, 12, kPlain, "fh info") \
  X(File_delete, file_delete, PLAIN, kFile, 388, 12, kPlain, "filename info")
// clang-format on
