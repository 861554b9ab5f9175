/* Records of the raw format, encoded on the stack and handed to the runtime at once, to get one timestamp. */
#ifndef EXTRAE_GASP_RECORDS_H
#define EXTRAE_GASP_RECORDS_H

#include <stdint.h>
#include <string.h>

enum record_tag {
  RECORD_ENTER = 10,
  RECORD_LEAVE = 11,
  RECORD_BARRIER_EXIT = 14,
  RECORD_EVENT = 32,
  RECORD_COLLECTIVE = 67,
  RECORD_TRANSFER = 68,
  RECORD_CALL_STACK = 69,
  RECORD_COMMUNICATOR = 105,
  RECORD_METRIC = 107,
  RECORD_PROPERTY = 108
};

/* The number of the one communicator, which holds all threads. */
enum { WORLD = 1 };

/* The largest, the entry of a call, takes at most 14 words. */
typedef struct {
  size_t size;
  uint64_t words[24];
} batch_t;

static inline void add_record(batch_t* batch, enum record_tag tag, uint32_t operand) {
  batch->words[batch->size++] = (uint64_t)tag | (uint64_t)operand << 32;
}

static inline void add_event(batch_t* batch, uint32_t type, uint64_t value) {
  add_record(batch, RECORD_EVENT, type);
  batch->words[batch->size++] = value;
}

static inline void add_payload(batch_t* batch, enum record_tag tag, const void* payload, size_t bytes) {
  const size_t words = (bytes + 7) / 8;
  add_record(batch, tag, (uint32_t)bytes);
  batch->words[batch->size + words - 1] = 0;
  memcpy(batch->words + batch->size, payload, bytes);
  batch->size += words;
}

#endif
