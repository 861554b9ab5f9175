/* Enough of UPC to compile upcalls.upc as C, over the driver's runtime. A pointer-to-shared is a plain
 * pointer into a heap whose 8-byte words belong to the threads in turn. */
#ifndef TEST_UPC_H
#define TEST_UPC_H

#include <stddef.h>

#define shared
#define strict volatile
#define MYTHREAD driver_thread
#define THREADS driver_threads
#define upc_barrier driver_barrier()
#define upc_fence driver_fence()

extern __thread int driver_thread;
extern int driver_threads;

void driver_barrier(void);
void driver_fence(void);
size_t upc_threadof(void* pointer);
void* upc_all_alloc(size_t blocks, size_t bytes);

#endif
