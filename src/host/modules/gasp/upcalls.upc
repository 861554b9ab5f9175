/* Compile this with the UPC compiler. It has no variables of its own, because a runtime may set those up
 * only after it has called gasp_init. */
#include <string.h>
#include <upc.h>

#include "upcalls.h"

#pragma pupc off

/* Element i belongs to thread i % THREADS. */
typedef strict shared uint64_t* cell_pointer;
typedef char has_room_for_the_pointer[sizeof(cell_pointer) <= sizeof(extrae_upc_cells_t) ? 1 : -1];

static cell_pointer cell_of(const extrae_upc_cells_t* cells, int thread, int index) {
  cell_pointer first;
  memcpy(&first, cells, sizeof first);
  return first + (index * THREADS + thread);
}

int extrae_upc_mythread(void) { return MYTHREAD; }

int extrae_upc_threads(void) { return THREADS; }

int extrae_upc_threadof(const void* pointer) {
  shared void* target;
  memcpy(&target, pointer, sizeof target);
  return (int)upc_threadof(target);
}

int extrae_upc_allocate(extrae_upc_cells_t* cells, int count) {
  cell_pointer first = (cell_pointer)upc_all_alloc((size_t)(count * THREADS), sizeof(uint64_t));
  int index;
  if (first == NULL) return 0;
  memcpy(cells, &first, sizeof first);
  for (index = 0; index < count; ++index) extrae_upc_store(cells, MYTHREAD, index, 0);
  upc_barrier;
  return 1;
}

void extrae_upc_store(const extrae_upc_cells_t* cells, int thread, int index, uint64_t value) {
  *cell_of(cells, thread, index) = value;
}

uint64_t extrae_upc_load(const extrae_upc_cells_t* cells, int index) {
#ifdef __BERKELEY_UPC__
  bupc_poll(); /* on some networks, another thread's store arrives only then */
#endif
  upc_fence;
  return *cell_of(cells, MYTHREAD, index);
}
