// Every MPI call that is taken over. The entry points, labels, states and the live log all come from here.
//
// X(C name, Fortran name, family, Paraver value, Paraver state, kind, parameters)
//
// The logic of a kind finds its arguments by the names of the parameters; see calls.h. A call with value 0
// has no number in Paraver: it is not recorded, and is here for the handle that it makes or frees.
#pragma once

// clang-format off
#define EXTRAE_MPI_CALLS(X) \
  X(Send, send, kPointToPoint, 1, 4, kSend, "buf count datatype dest tag comm") \
  X(Bsend, bsend, kPointToPoint, 33, 4, kSend, "buf count datatype dest tag comm") \
  X(Ssend, ssend, kPointToPoint, 34, 4, kSend, "buf count datatype dest tag comm") \
  X(Rsend, rsend, kPointToPoint, 35, 4, kSend, "buf count datatype dest tag comm") \
  X(Isend, isend, kPointToPoint, 3, 10, kSend, "buf count datatype dest tag comm request") \
  X(Ibsend, ibsend, kPointToPoint, 36, 10, kSend, "buf count datatype dest tag comm request") \
  X(Issend, issend, kPointToPoint, 37, 10, kSend, "buf count datatype dest tag comm request") \
  X(Irsend, irsend, kPointToPoint, 38, 10, kSend, "buf count datatype dest tag comm request") \
  X(Send_init, send_init, kPointToPoint, 117, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Bsend_init, bsend_init, kPointToPoint, 112, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Ssend_init, ssend_init, kPointToPoint, 122, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Rsend_init, rsend_init, kPointToPoint, 121, 10, kPersistent, "buf count datatype dest tag comm request") \
  X(Recv, recv, kPointToPoint, 2, 3, kReceive, "buf count datatype source tag comm status") \
  X(Irecv, irecv, kPointToPoint, 4, 11, kReceive, "buf count datatype source tag comm request") \
  X(Recv_init, recv_init, kPointToPoint, 116, 11, kPersistent, "buf count datatype source tag comm request") \
  X(Sendrecv, sendrecv, kPointToPoint, 41, 16, kExchange, "sendbuf sendcount sendtype dest sendtag recvbuf recvcount recvtype source recvtag comm status") \
  X(Sendrecv_replace, sendrecv_replace, kPointToPoint, 42, 16, kExchange, "buf count datatype dest sendtag source recvtag comm status") \
  X(Probe, probe, kPointToPoint, 61, 6, kProbe, "source tag comm status") \
  X(Iprobe, iprobe, kPointToPoint, 62, 6, kProbe, "source tag comm flag status") \
  X(Mprobe, mprobe, kPointToPoint, 190, 6, kProbe, "source tag comm message status") \
  X(Improbe, improbe, kPointToPoint, 191, 6, kProbe, "source tag comm flag message status") \
  X(Mrecv, mrecv, kPointToPoint, 192, 3, kReceive, "buf count datatype message status") \
  X(Imrecv, imrecv, kPointToPoint, 193, 11, kReceive, "buf count datatype message request") \
  X(Wait, wait, kPointToPoint, 5, 8, kWait, "request status") \
  X(Waitall, waitall, kPointToPoint, 6, 8, kWait, "count requests statuses") \
  X(Waitany, waitany, kPointToPoint, 59, 8, kWait, "count requests index status") \
  X(Waitsome, waitsome, kPointToPoint, 60, 8, kWait, "count requests outcount indices statuses") \
  X(Cancel, cancel, kPointToPoint, 40, 15, kPlain, "request") \
  X(Test, test, kOther, 39, 8, kTest, "request flag status") \
  X(Testall, testall, kOther, 125, 8, kTest, "count requests flag statuses") \
  X(Testany, testany, kOther, 126, 8, kTest, "count requests index flag status") \
  X(Testsome, testsome, kOther, 128, 8, kTest, "count requests outcount indices statuses") \
  X(Request_get_status, request_get_status, kOther, 153, 8, kProbe, "request flag status") \
  X(Start, start, kOther, 123, 10, kStart, "request") \
  X(Startall, startall, kOther, 124, 10, kStart, "count requests") \
  X(Request_free, request_free, kOther, 115, 15, kFreeRequest, "request") \
  X(Barrier, barrier, kCollective, 8, 13, kBarrier, "comm") \
  X(Ibarrier, ibarrier, kCollective, 156, 13, kBarrier, "comm request") \
  X(Bcast, bcast, kCollective, 7, 13, kBroadcast, "buffer count datatype root comm") \
  X(Ibcast, ibcast, kCollective, 157, 13, kBroadcast, "buffer count datatype root comm request") \
  X(Reduce, reduce, kCollective, 9, 13, kReduce, "sendbuf recvbuf count datatype op root comm") \
  X(Ireduce, ireduce, kCollective, 154, 13, kReduce, "sendbuf recvbuf count datatype op root comm request") \
  X(Allreduce, allreduce, kCollective, 10, 13, kAllReduce, "sendbuf recvbuf count datatype op comm") \
  X(Iallreduce, iallreduce, kCollective, 155, 13, kAllReduce, "sendbuf recvbuf count datatype op comm request") \
  X(Scan, scan, kCollective, 30, 13, kAllReduce, "sendbuf recvbuf count datatype op comm") \
  X(Iscan, iscan, kCollective, 167, 13, kAllReduce, "sendbuf recvbuf count datatype op comm request") \
  X(Exscan, exscan, kCollective, 214, 13, kAllReduce, "sendbuf recvbuf count datatype op comm") \
  X(Iexscan, iexscan, kCollective, 215, 13, kAllReduce, "sendbuf recvbuf count datatype op comm request") \
  X(Reduce_scatter, reduce_scatter, kCollective, 80, 13, kReduceScatter, "sendbuf recvbuf recvcounts datatype op comm") \
  X(Ireduce_scatter, ireduce_scatter, kCollective, 166, 13, kReduceScatter, "sendbuf recvbuf recvcounts datatype op comm request") \
  X(Reduce_scatter_block, reduce_scatter_block, kCollective, 168, 13, kReduceScatter, "sendbuf recvbuf recvcount datatype op comm") \
  X(Ireduce_scatter_block, ireduce_scatter_block, kCollective, 169, 13, kReduceScatter, "sendbuf recvbuf recvcount datatype op comm request") \
  X(Gather, gather, kCollective, 13, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm") \
  X(Igather, igather, kCollective, 162, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm request") \
  X(Gatherv, gatherv, kCollective, 14, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype root comm") \
  X(Igatherv, igatherv, kCollective, 163, 13, kGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype root comm request") \
  X(Scatter, scatter, kCollective, 15, 13, kScatter, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm") \
  X(Iscatter, iscatter, kCollective, 164, 13, kScatter, "sendbuf sendcount sendtype recvbuf recvcount recvtype root comm request") \
  X(Scatterv, scatterv, kCollective, 16, 13, kScatter, "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype root comm") \
  X(Iscatterv, iscatterv, kCollective, 165, 13, kScatter, "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype root comm request") \
  X(Allgather, allgather, kCollective, 17, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Iallgather, iallgather, kCollective, 160, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Allgatherv, allgatherv, kCollective, 18, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Iallgatherv, iallgatherv, kCollective, 161, 13, kAllGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Alltoall, alltoall, kCollective, 11, 13, kAllToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Ialltoall, ialltoall, kCollective, 158, 13, kAllToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Alltoallv, alltoallv, kCollective, 12, 13, kAllToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Ialltoallv, ialltoallv, kCollective, 159, 13, kAllToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Alltoallw, alltoallw, kCollective, 170, 13, kAllToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm") \
  X(Ialltoallw, ialltoallw, kCollective, 171, 13, kAllToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm request") \
  X(Neighbor_allgather, neighbor_allgather, kCollective, 174, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Ineighbor_allgather, ineighbor_allgather, kCollective, 175, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Neighbor_allgatherv, neighbor_allgatherv, kCollective, 176, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Ineighbor_allgatherv, ineighbor_allgatherv, kCollective, 177, 13, kNeighborGather, "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Neighbor_alltoall, neighbor_alltoall, kCollective, 178, 13, kNeighborToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm") \
  X(Ineighbor_alltoall, ineighbor_alltoall, kCollective, 179, 13, kNeighborToAll, "sendbuf sendcount sendtype recvbuf recvcount recvtype comm request") \
  X(Neighbor_alltoallv, neighbor_alltoallv, kCollective, 180, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm") \
  X(Ineighbor_alltoallv, ineighbor_alltoallv, kCollective, 181, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype comm request") \
  X(Neighbor_alltoallw, neighbor_alltoallw, kCollective, 182, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm") \
  X(Ineighbor_alltoallw, ineighbor_alltoallw, kCollective, 183, 13, kNeighborToAll, "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm request") \
  X(Init, init, kOther, 31, 15, kInit, "argc argv") \
  X(Init_thread, init_thread, kOther, 31, 15, kInit, "argc argv required provided") \
  X(Finalize, finalize, kOther, 32, 15, kFinalize, "") \
  X(Comm_rank, comm_rank, kOther, 19, 15, kQuery, "comm result") \
  X(Comm_size, comm_size, kOther, 20, 15, kQuery, "comm result") \
  X(Cart_coords, cart_coords, kOther, 45, 15, kPlain, "comm rank maxdims coords") \
  X(Comm_create, comm_create, kOther, 21, 15, kNewCommunicator, "comm group newcomm") \
  X(Comm_create_group, comm_create_group, kOther, 213, 15, kNewCommunicator, "comm group tag newcomm") \
  X(Comm_dup, comm_dup, kOther, 22, 15, kNewCommunicator, "comm newcomm") \
  X(Comm_dup_with_info, comm_dup_with_info, kOther, 211, 15, kNewCommunicator, "comm info newcomm") \
  X(Comm_split, comm_split, kOther, 23, 15, kNewCommunicator, "comm color key newcomm") \
  X(Comm_split_type, comm_split_type, kOther, 194, 15, kNewCommunicator, "comm split_type key info newcomm") \
  X(Cart_create, cart_create, kOther, 43, 15, kNewCommunicator, "comm ndims dims periods reorder newcomm") \
  X(Cart_sub, cart_sub, kOther, 49, 15, kNewCommunicator, "comm remain_dims newcomm") \
  X(Graph_create, graph_create, kOther, 54, 15, kNewCommunicator, "comm nnodes degrees edges reorder newcomm") \
  X(Dist_graph_create, dist_graph_create, kOther, 173, 15, kNewCommunicator, "comm nnodes sources degrees destinations weights info reorder newcomm") \
  X(Dist_graph_create_adjacent, dist_graph_create_adjacent, kOther, 212, 15, kNewCommunicator, "comm indegree sources sourceweights outdegree destinations destweights info reorder newcomm") \
  X(Intercomm_create, intercomm_create, kOther, 96, 15, kNewCommunicator, "local_comm local_leader peer_comm remote_leader tag newcomm") \
  X(Intercomm_merge, intercomm_merge, kOther, 97, 15, kNewCommunicator, "comm high newcomm") \
  X(Comm_idup, comm_idup, kOther, 0, 15, kNewCommunicator, "comm newcomm request") \
  X(Comm_spawn, comm_spawn, kOther, 151, 15, kNewCommunicator, "command argv maxprocs info root comm newcomm errcodes") \
  X(Comm_spawn_multiple, comm_spawn_multiple, kOther, 152, 15, kNewCommunicator, "count commands argvs process_counts infos root comm newcomm errcodes") \
  X(Comm_free, comm_free, kOther, 25, 15, kFreeCommunicator, "freed") \
  X(Comm_disconnect, comm_disconnect, kOther, 0, 15, kFreeCommunicator, "freed") \
  X(Win_create, win_create, kOneSided, 63, 15, kNewWindow, "base size disp_unit info comm newwin") \
  X(Win_allocate, win_allocate, kOneSided, 0, 15, kNewWindow, "size disp_unit info comm baseptr newwin") \
  X(Win_allocate_shared, win_allocate_shared, kOneSided, 0, 15, kNewWindow, "size disp_unit info comm baseptr newwin") \
  X(Win_create_dynamic, win_create_dynamic, kOneSided, 0, 15, kNewWindow, "info comm newwin") \
  X(Win_free, win_free, kOneSided, 64, 15, kFreeWindow, "freed") \
  X(Put, put, kOneSided, 65, 17, kPut, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype win") \
  X(Get, get, kOneSided, 66, 17, kGet, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype win") \
  X(Accumulate, accumulate, kOneSided, 67, 17, kPut, "origin_addr origin_count origin_datatype target_rank target_disp target_count target_datatype op win") \
  X(Get_accumulate, get_accumulate, kOneSided, 172, 17, kUpdate, "origin_addr origin_count origin_datatype result_addr result_count result_datatype target_rank target_disp target_count target_datatype op win") \
  X(Fetch_and_op, fetch_and_op, kOneSided, 184, 17, kUpdate, "origin_addr result_addr datatype target_rank target_disp op win") \
  X(Compare_and_swap, compare_and_swap, kOneSided, 185, 17, kUpdate, "origin_addr compare_addr result_addr datatype target_rank target_disp win") \
  X(Win_fence, win_fence, kOneSided, 68, 17, kPlain, "assert win") \
  X(Win_start, win_start, kOneSided, 69, 17, kPlain, "group assert win") \
  X(Win_complete, win_complete, kOneSided, 70, 17, kPlain, "win") \
  X(Win_post, win_post, kOneSided, 71, 17, kPlain, "group assert win") \
  X(Win_wait, win_wait, kOneSided, 72, 17, kPlain, "win") \
  X(Win_lock, win_lock, kOneSided, 74, 17, kPlain, "lock_type rank assert win") \
  X(Win_unlock, win_unlock, kOneSided, 75, 17, kPlain, "rank win") \
  X(Win_flush, win_flush, kOneSided, 186, 17, kPlain, "rank win") \
  X(Win_flush_all, win_flush_all, kOneSided, 187, 17, kPlain, "win") \
  X(Win_flush_local, win_flush_local, kOneSided, 188, 17, kPlain, "rank win") \
  X(Win_flush_local_all, win_flush_local_all, kOneSided, 189, 17, kPlain, "win") \
  X(File_open, file_open, kFile, 141, 12, kPlain, "comm filename amode info fh") \
  X(File_close, file_close, kFile, 142, 12, kPlain, "fh") \
  X(File_read, file_read, kFile, 143, 12, kFileAccess, "fh buf count datatype status") \
  X(File_read_all, file_read_all, kFile, 144, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write, file_write, kFile, 145, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write_all, file_write_all, kFile, 146, 12, kFileAccess, "fh buf count datatype status") \
  X(File_read_at, file_read_at, kFile, 147, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_read_at_all, file_read_at_all, kFile, 148, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_write_at, file_write_at, kFile, 149, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_write_at_all, file_write_at_all, kFile, 150, 12, kFileAccess, "fh offset buf count datatype status") \
  X(File_read_all_begin, file_read_all_begin, kFile, 195, 12, kFileAccess, "fh buf count datatype") \
  X(File_read_all_end, file_read_all_end, kFile, 196, 12, kPlain, "fh buf status") \
  X(File_read_at_all_begin, file_read_at_all_begin, kFile, 197, 12, kFileAccess, "fh offset buf count datatype") \
  X(File_read_at_all_end, file_read_at_all_end, kFile, 198, 12, kPlain, "fh buf status") \
  X(File_read_ordered, file_read_ordered, kFile, 199, 12, kFileAccess, "fh buf count datatype status") \
  X(File_read_ordered_begin, file_read_ordered_begin, kFile, 200, 12, kFileAccess, "fh buf count datatype") \
  X(File_read_ordered_end, file_read_ordered_end, kFile, 201, 12, kPlain, "fh buf status") \
  X(File_read_shared, file_read_shared, kFile, 202, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write_all_begin, file_write_all_begin, kFile, 203, 12, kFileAccess, "fh buf count datatype") \
  X(File_write_all_end, file_write_all_end, kFile, 204, 12, kPlain, "fh buf status") \
  X(File_write_at_all_begin, file_write_at_all_begin, kFile, 205, 12, kFileAccess, "fh offset buf count datatype") \
  X(File_write_at_all_end, file_write_at_all_end, kFile, 206, 12, kPlain, "fh buf status") \
  X(File_write_ordered, file_write_ordered, kFile, 207, 12, kFileAccess, "fh buf count datatype status") \
  X(File_write_ordered_begin, file_write_ordered_begin, kFile, 208, 12, kFileAccess, "fh buf count datatype") \
  X(File_write_ordered_end, file_write_ordered_end, kFile, 209, 12, kPlain, "fh buf status") \
  X(File_write_shared, file_write_shared, kFile, 210, 12, kFileAccess, "fh buf count datatype status")
// clang-format on
