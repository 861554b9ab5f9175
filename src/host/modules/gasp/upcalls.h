/* What only UPC code can do for the adapter. The events that these raise are ignored. */
#ifndef EXTRAE_GASP_UPCALLS_H
#define EXTRAE_GASP_UPCALLS_H

#include <stdint.h>

/* Room for a pointer-to-shared, which C cannot declare. */
typedef struct {
  uint64_t opaque[4];
} extrae_upc_cells_t;

int extrae_upc_mythread(void);
int extrae_upc_threads(void);
/* `pointer` is the address of a pointer-to-shared. */
int extrae_upc_threadof(const void* pointer);

/* Gives each thread `count` cells of shared memory that hold 0, and ends with a barrier. Collective.
 * Returns 0, on every thread, if there is no room. */
int extrae_upc_allocate(extrae_upc_cells_t* cells, int count);
void extrae_upc_store(const extrae_upc_cells_t* cells, int thread, int index, uint64_t value);
/* One of the calling thread's own. */
uint64_t extrae_upc_load(const extrae_upc_cells_t* cells, int index);

#endif
