// Every function of OpenSHMEM 1.4 that is recorded, as rows of these kinds:
//   PLAIN(result, function, operation, parameters, arguments)
//   TRANSFER(result, function, operation, bytes, parameters, arguments), with the target as `pe`
//   COLLECTIVE(function, operation, details, parameters, arguments), with details as CollectiveCall takes
//   them POLL(function, operation, whether `result` is success, parameters, arguments)
// The includer defines them, with the prefix EXTRAE_SHMEM_, and expands EXTRAE_SHMEM_CALLS.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
// clang-format off
#define EXTRAE_LIST(...) __VA_ARGS__

// Each list calls X(name in functions, type).
#define EXTRAE_INTEGERS(X) X(int, int) X(long, long) X(longlong, long long)
#define EXTRAE_UNSIGNED(X) X(uint, unsigned) X(ulong, unsigned long) X(ulonglong, unsigned long long)
#define EXTRAE_FIXED(X) X(int32, int32_t) X(int64, int64_t) X(uint32, uint32_t) X(uint64, uint64_t)
#define EXTRAE_REALS(X) X(float, float) X(double, double)
#define EXTRAE_WHOLE(X) EXTRAE_INTEGERS(X) EXTRAE_UNSIGNED(X) EXTRAE_FIXED(X) X(size, size_t) X(ptrdiff, ptrdiff_t)
#define EXTRAE_WAITABLE(X) EXTRAE_WHOLE(X) X(short, short) X(ushort, unsigned short)
#define EXTRAE_MOVABLE(X) EXTRAE_WAITABLE(X) EXTRAE_REALS(X) X(longdouble, long double) \
  X(char, char) X(schar, signed char) X(uchar, unsigned char) \
  X(int8, int8_t) X(int16, int16_t) X(uint8, uint8_t) X(uint16, uint16_t)
#define EXTRAE_BITS(X) X(8) X(16) X(32) X(64) X(128)

// A transfer, and its form with a context.
#define EXTRAE_BOTH(Result, name, operation, bytes, parameters, arguments) \
  EXTRAE_SHMEM_TRANSFER(Result, shmem_##name, operation, bytes, parameters, arguments) \
  EXTRAE_SHMEM_TRANSFER(Result, shmem_ctx_##name, operation, bytes, \
                        (void* context, EXTRAE_LIST parameters), (context, EXTRAE_LIST arguments))

#define EXTRAE_BLOCK(name, operation, width) \
  EXTRAE_BOTH(void, name, operation, count * (width), (void* to, const void* from, size_t count, int pe), \
              (to, from, count, pe))
#define EXTRAE_BLOCKS(put_name, get_name, width) \
  EXTRAE_BLOCK(put_name, put, width) EXTRAE_BLOCK(put_name##_nbi, put_nbi, width) \
  EXTRAE_BLOCK(get_name, get, width) EXTRAE_BLOCK(get_name##_nbi, get_nbi, width)
#define EXTRAE_STRIDED(name, operation, width) \
  EXTRAE_BOTH(void, name, operation, count * (width), \
              (void* to, const void* from, ptrdiff_t to_step, ptrdiff_t from_step, size_t count, int pe), \
              (to, from, to_step, from_step, count, pe))

// Transfers of one element, by how many operands they take. Row is EXTRAE_BOTH or EXTRAE_OLD.
#define EXTRAE_NULLARY(Row, Result, name, operation, T) \
  Row(Result, name, operation, sizeof(T), (void* place, int pe), (place, pe))
#define EXTRAE_UNARY(Row, Result, name, operation, T) \
  Row(Result, name, operation, sizeof(T), (void* place, T value, int pe), (place, value, pe))
#define EXTRAE_BINARY(Row, name, operation, T) \
  Row(T, name, operation, sizeof(T), (void* place, T expected, T value, int pe), (place, expected, value, pe))
#define EXTRAE_OLD(Result, name, ...) EXTRAE_SHMEM_TRANSFER(Result, shmem_##name, __VA_ARGS__)

#define EXTRAE_TYPED_ACCESS(type, T) \
  EXTRAE_BLOCKS(type##_put, type##_get, sizeof(T)) \
  EXTRAE_STRIDED(type##_iput, iput, sizeof(T)) EXTRAE_STRIDED(type##_iget, iget, sizeof(T)) \
  EXTRAE_UNARY(EXTRAE_BOTH, void, type##_p, p, T) EXTRAE_NULLARY(EXTRAE_BOTH, T, type##_g, g, T)
#define EXTRAE_SIZED_ACCESS(bits) \
  EXTRAE_BLOCKS(put##bits, get##bits, bits / 8) \
  EXTRAE_STRIDED(iput##bits, iput, bits / 8) EXTRAE_STRIDED(iget##bits, iget, bits / 8)

#define EXTRAE_EXCHANGES(type, T) \
  EXTRAE_NULLARY(EXTRAE_BOTH, T, type##_atomic_fetch, atomic_fetch, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, void, type##_atomic_set, atomic_set, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, T, type##_atomic_swap, atomic_swap, T)
#define EXTRAE_ARITHMETIC(type, T) \
  EXTRAE_NULLARY(EXTRAE_BOTH, void, type##_atomic_inc, atomic_inc, T) \
  EXTRAE_NULLARY(EXTRAE_BOTH, T, type##_atomic_fetch_inc, atomic_fetch_inc, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, void, type##_atomic_add, atomic_add, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, T, type##_atomic_fetch_add, atomic_fetch_add, T) \
  EXTRAE_BINARY(EXTRAE_BOTH, type##_atomic_compare_swap, atomic_compare_swap, T)
#define EXTRAE_BITWISE(type, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, void, type##_atomic_and, atomic_and, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, void, type##_atomic_or, atomic_or, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, void, type##_atomic_xor, atomic_xor, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, T, type##_atomic_fetch_and, atomic_fetch_and, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, T, type##_atomic_fetch_or, atomic_fetch_or, T) \
  EXTRAE_UNARY(EXTRAE_BOTH, T, type##_atomic_fetch_xor, atomic_fetch_xor, T)
#define EXTRAE_OLD_EXCHANGES(type, T) \
  EXTRAE_NULLARY(EXTRAE_OLD, T, type##_fetch, atomic_fetch, T) \
  EXTRAE_UNARY(EXTRAE_OLD, void, type##_set, atomic_set, T) \
  EXTRAE_UNARY(EXTRAE_OLD, T, type##_swap, atomic_swap, T)
#define EXTRAE_OLD_ARITHMETIC(type, T) \
  EXTRAE_NULLARY(EXTRAE_OLD, void, type##_inc, atomic_inc, T) \
  EXTRAE_NULLARY(EXTRAE_OLD, T, type##_finc, atomic_fetch_inc, T) \
  EXTRAE_UNARY(EXTRAE_OLD, void, type##_add, atomic_add, T) \
  EXTRAE_UNARY(EXTRAE_OLD, T, type##_fadd, atomic_fetch_add, T) \
  EXTRAE_BINARY(EXTRAE_OLD, type##_cswap, atomic_compare_swap, T)

#define EXTRAE_WAITS(type, T) \
  EXTRAE_SHMEM_PLAIN(void, shmem_##type##_wait_until, wait_until, (void* place, int how, T value), (place, how, value)) \
  EXTRAE_SHMEM_POLL(shmem_##type##_test, test, result != 0, (void* place, int how, T value), (place, how, value))
#define EXTRAE_OLD_WAIT(type, T) \
  EXTRAE_SHMEM_PLAIN(void, shmem_##type##_wait, wait_until, (void* place, T value), (place, value))

// A collective on an active set. `own` has the parameters that come before those of the set.
#define EXTRAE_ON_SET(function, operation, sizes, own, own_arguments) \
  EXTRAE_SHMEM_COLLECTIVE(function, operation, ({start, log_stride, size}, EXTRAE_LIST sizes), \
    (void* to, const void* from, EXTRAE_LIST own, int start, int log_stride, int size, void* flags), \
    (to, from, EXTRAE_LIST own_arguments, start, log_stride, size, flags))
#define EXTRAE_SIZED_COLLECTIVES(bits) \
  EXTRAE_ON_SET(shmem_broadcast##bits, broadcast, (count * (bits / 8), root), (size_t count, int root), (count, root)) \
  EXTRAE_ON_SET(shmem_collect##bits, collect, (count * (bits / 8)), (size_t count), (count)) \
  EXTRAE_ON_SET(shmem_fcollect##bits, fcollect, (count * (bits / 8)), (size_t count), (count)) \
  EXTRAE_ON_SET(shmem_alltoall##bits, alltoall, (count * (bits / 8)), (size_t count), (count)) \
  EXTRAE_ON_SET(shmem_alltoalls##bits, alltoalls, (count * (bits / 8)), \
                (ptrdiff_t to_step, ptrdiff_t from_step, size_t count), (to_step, from_step, count))
#define EXTRAE_SET_BARRIER(operation) \
  EXTRAE_SHMEM_COLLECTIVE(shmem_##operation, operation, ({start, log_stride, size}), \
    (int start, int log_stride, int size, void* flags), (start, log_stride, size, flags))
#define EXTRAE_REDUCTION(type, T, operation) \
  EXTRAE_SHMEM_COLLECTIVE(shmem_##type##_##operation, operation, ({start, log_stride, size}, count * sizeof(T)), \
    (void* to, const void* from, int count, int start, int log_stride, int size, void* work, void* flags), \
    (to, from, count, start, log_stride, size, work, flags))
#define EXTRAE_SUMS(type, T) EXTRAE_REDUCTION(type, T, sum_to_all) EXTRAE_REDUCTION(type, T, prod_to_all)
#define EXTRAE_ORDERED_REDUCTIONS(type, T) \
  EXTRAE_SUMS(type, T) EXTRAE_REDUCTION(type, T, max_to_all) EXTRAE_REDUCTION(type, T, min_to_all)
#define EXTRAE_ALL_REDUCTIONS(type, T) EXTRAE_ORDERED_REDUCTIONS(type, T) \
  EXTRAE_REDUCTION(type, T, and_to_all) EXTRAE_REDUCTION(type, T, or_to_all) EXTRAE_REDUCTION(type, T, xor_to_all)

#define EXTRAE_HEAP(malloc_name, align_name, realloc_name, free_name) \
  EXTRAE_SHMEM_PLAIN(void*, malloc_name, malloc, (size_t size), (size)) \
  EXTRAE_SHMEM_PLAIN(void*, align_name, align, (size_t alignment, size_t size), (alignment, size)) \
  EXTRAE_SHMEM_PLAIN(void*, realloc_name, realloc, (void* block, size_t size), (block, size)) \
  EXTRAE_SHMEM_PLAIN(void, free_name, free, (void* block), (block))

#define EXTRAE_SHMEM_CALLS \
  EXTRAE_MOVABLE(EXTRAE_TYPED_ACCESS) EXTRAE_BITS(EXTRAE_SIZED_ACCESS) EXTRAE_BLOCKS(putmem, getmem, 1) \
  EXTRAE_WHOLE(EXTRAE_EXCHANGES) EXTRAE_REALS(EXTRAE_EXCHANGES) EXTRAE_WHOLE(EXTRAE_ARITHMETIC) \
  EXTRAE_INTEGERS(EXTRAE_BITWISE) EXTRAE_UNSIGNED(EXTRAE_BITWISE) EXTRAE_FIXED(EXTRAE_BITWISE) \
  EXTRAE_INTEGERS(EXTRAE_OLD_EXCHANGES) EXTRAE_REALS(EXTRAE_OLD_EXCHANGES) EXTRAE_INTEGERS(EXTRAE_OLD_ARITHMETIC) \
  EXTRAE_WAITABLE(EXTRAE_WAITS) EXTRAE_INTEGERS(EXTRAE_OLD_WAIT) EXTRAE_OLD_WAIT(short, short) \
  EXTRAE_SHMEM_PLAIN(void, shmem_wait, wait_until, (void* place, long value), (place, value)) \
  EXTRAE_SHMEM_PLAIN(void, shmem_fence, fence, (), ()) \
  EXTRAE_SHMEM_PLAIN(void, shmem_quiet, quiet, (), ()) \
  EXTRAE_SHMEM_PLAIN(void, shmem_ctx_fence, fence, (void* context), (context)) \
  EXTRAE_SHMEM_PLAIN(void, shmem_ctx_quiet, quiet, (void* context), (context)) \
  EXTRAE_SHMEM_PLAIN(void, shmem_set_lock, set_lock, (void* lock), (lock)) \
  EXTRAE_SHMEM_PLAIN(void, shmem_clear_lock, clear_lock, (void* lock), (lock)) \
  EXTRAE_SHMEM_POLL(shmem_test_lock, test_lock, result == 0, (void* lock), (lock)) \
  EXTRAE_SHMEM_COLLECTIVE(shmem_barrier_all, barrier_all, ({0, 0, job.pe_count}), (), ()) \
  EXTRAE_SHMEM_COLLECTIVE(shmem_sync_all, sync_all, ({0, 0, job.pe_count}), (), ()) \
  EXTRAE_SET_BARRIER(barrier) EXTRAE_SET_BARRIER(sync) \
  EXTRAE_SIZED_COLLECTIVES(32) EXTRAE_SIZED_COLLECTIVES(64) \
  EXTRAE_INTEGERS(EXTRAE_ALL_REDUCTIONS) EXTRAE_ALL_REDUCTIONS(short, short) \
  EXTRAE_REALS(EXTRAE_ORDERED_REDUCTIONS) EXTRAE_ORDERED_REDUCTIONS(longdouble, long double) \
  EXTRAE_SUMS(complexf, float[2]) EXTRAE_SUMS(complexd, double[2]) \
  EXTRAE_HEAP(shmem_malloc, shmem_align, shmem_realloc, shmem_free) EXTRAE_HEAP(shmalloc, shmemalign, shrealloc, shfree) \
  EXTRAE_SHMEM_PLAIN(void*, shmem_calloc, calloc, (size_t count, size_t size), (count, size)) \
  EXTRAE_SHMEM_PLAIN(int, shmem_ctx_create, ctx_create, (long options, void* made), (options, made)) \
  EXTRAE_SHMEM_PLAIN(void, shmem_ctx_destroy, ctx_destroy, (void* context), (context))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
