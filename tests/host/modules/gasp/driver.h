/* What the driver's runtime gives the programs that it plays. */
#ifndef TEST_DRIVER_H
#define TEST_DRIVER_H

#include <gasp.h>
#include <gasp_upc.h>
#include <upc.h>

extern __thread gasp_context_t driver_context;

/* The address of a pointer to data of that thread, counted round the ring. */
void* data_of(int thread);
/* Raises no event. */
void meet(void);
/* Raises the event, and kills the job. */
void global_exit(int line, int status);

/* Returns 0 if there is no program of that name. */
int play(const char* program);

#define RAISE(type, line, tag, ...) \
  gasp_event_notify(driver_context, tag, type, "ring.upc", line, 0, __VA_ARGS__)
#define CALL(line, tag, ...) \
  (RAISE(GASP_START, line, tag, __VA_ARGS__), RAISE(GASP_END, line, tag, __VA_ARGS__))

#endif
