/* A call of the UPC runtime is a region, with the same parameters and records as a call of MPI. */
#include "adapter.h"
#include "records.h"

enum { CALL_TYPE = 53000000, CALLER_TYPE = 70000000 };
enum { SYNCHRONIZING = 5, WAITING = 8, GROUP = 13, OTHER = 15, REMOTE = 20, ORDERING = 22, LOCKING = 23 };

static const struct {
  const char* name;
  unsigned state;
} calls[CALL_COUNT] = {
    [CALL_PUT] = {"upc_put", REMOTE},
    [CALL_GET] = {"upc_get", REMOTE},
    [CALL_MEMPUT] = {"upc_memput", REMOTE},
    [CALL_MEMGET] = {"upc_memget", REMOTE},
    [CALL_MEMCPY] = {"upc_memcpy", REMOTE},
    [CALL_MEMSET] = {"upc_memset", REMOTE},
    [CALL_NB_PUT] = {"upc_put_nb", REMOTE},
    [CALL_NB_GET] = {"upc_get_nb", REMOTE},
    [CALL_NB_SYNC] = {"upc_sync", WAITING},
    [CALL_BARRIER] = {"upc_barrier", SYNCHRONIZING},
    [CALL_NOTIFY] = {"upc_notify", SYNCHRONIZING},
    [CALL_WAIT] = {"upc_wait", SYNCHRONIZING},
    [CALL_FENCE] = {"upc_fence", ORDERING},
    [CALL_BROADCAST] = {"upc_all_broadcast", GROUP},
    [CALL_SCATTER] = {"upc_all_scatter", GROUP},
    [CALL_GATHER] = {"upc_all_gather", GROUP},
    [CALL_GATHER_ALL] = {"upc_all_gather_all", GROUP},
    [CALL_EXCHANGE] = {"upc_all_exchange", GROUP},
    [CALL_PERMUTE] = {"upc_all_permute", GROUP},
    [CALL_REDUCE] = {"upc_all_reduce", GROUP},
    [CALL_PREFIX_REDUCE] = {"upc_all_prefix_reduce", GROUP},
    [CALL_LOCK] = {"upc_lock", LOCKING},
    [CALL_LOCK_ATTEMPT] = {"upc_lock_attempt", LOCKING},
    [CALL_UNLOCK] = {"upc_unlock", LOCKING},
    [CALL_GLOBAL_LOCK_ALLOC] = {"upc_global_lock_alloc", OTHER},
    [CALL_ALL_LOCK_ALLOC] = {"upc_all_lock_alloc", OTHER},
    [CALL_LOCK_FREE] = {"upc_lock_free", OTHER},
    [CALL_GLOBAL_ALLOC] = {"upc_global_alloc", OTHER},
    [CALL_ALL_ALLOC] = {"upc_all_alloc", OTHER},
    [CALL_ALLOC] = {"upc_alloc", OTHER},
    [CALL_FREE] = {"upc_free", OTHER},
    [CALL_STATIC_ALLOC] = {"upc_static_alloc", OTHER},
    [CALL_C_MALLOC] = {"malloc", OTHER},
    [CALL_C_REALLOC] = {"realloc", OTHER},
    [CALL_C_FREE] = {"free", OTHER},
    [CALL_NB_TRY_SYNC] = {"upc_sync_attempt", WAITING},
    [CALL_NB_PUT_DONE] = {"upc_put_nb_done", REMOTE},
    [CALL_NB_GET_DONE] = {"upc_get_nb_done", REMOTE},
    [CALL_CACHE_MISS] = {"upc_cache_miss", OTHER},
    [CALL_CACHE_HIT] = {"upc_cache_hit", OTHER},
    [CALL_CACHE_INVALIDATE] = {"upc_cache_invalidate", OTHER},
    [CALL_EXIT] = {"upc_collective_exit", OTHER},
    [CALL_GLOBAL_EXIT] = {"upc_global_exit", OTHER},
};

/* Each is named when it is first used, so that a trace lists only those that it has. */
typedef struct {
  extrae_type_t type;
  const char* name;
  int is_named; /* relaxed: threads that race define the same */
} parameter_t;

static parameter_t size = {50001000, "Size in bytes", 0};
static parameter_t target = {50001001, "Target UPC thread", 0};
static parameter_t bytes_sent = {50100001, "Bytes sent", 0};
static parameter_t bytes_received = {50100002, "Bytes received", 0};
static parameter_t root_flag = {50100003, "Is the root", 0};
static parameter_t communicator = {50100004, "Group of threads", 0};
static parameter_t barrier_value = {CALL_TYPE + 1, "UPC barrier value", 0};
static parameter_t lock_result = {CALL_TYPE + 2, "UPC lock was taken", 0};
static parameter_t exit_status = {CALL_TYPE + 3, "UPC exit status", 0};

static void name_type(extrae_type_t type, const char* name) {
  Extrae_define_event_type(&type, name, NULL, NULL, NULL);
}

static void add_parameter(batch_t* batch, parameter_t* parameter, uint64_t value) {
  if (!__atomic_load_n(&parameter->is_named, __ATOMIC_RELAXED)) {
    name_type(parameter->type, parameter->name);
    if (parameter->type > CALL_TYPE) { /* ours are quantities */
      const uint32_t metric[] = {parameter->type, 0};
      batch_t definition = {0};
      add_payload(&definition, RECORD_METRIC, metric, sizeof metric);
      Extrae_get_interface()->write_definitions(definition.words, definition.size, 1);
    }
    __atomic_store_n(&parameter->is_named, 1, __ATOMIC_RELAXED);
  }
  add_event(batch, parameter->type, value);
}

static extrae_region_t region_of(gasp_context_t context, call_t call) {
  static extrae_region_t regions[CALL_COUNT]; /* relaxed: threads that race are given the same number */
  extrae_region_t region = __atomic_load_n(&regions[call], __ATOMIC_RELAXED);
  if (region != 0) return region;
  name_type(CALL_TYPE, "UPC call");
  Extrae_define_value(CALL_TYPE, 0, "Outside UPC");
  region = context->runtime->define_call(CALL_TYPE, call, calls[call].state, calls[call].name, "UPC");
  __atomic_store_n(&regions[call], region, __ATOMIC_RELAXED);
  return region;
}

static void add_traffic(gasp_context_t context, batch_t* entry, call_t call, traffic_t traffic) {
  if (is_transfer(call)) {
    add_parameter(entry, &size, traffic.block);
    add_parameter(entry, &target, (uint64_t)traffic.peer);
    add_parameter(entry, &communicator, WORLD);
    /* It tells a reader of the .prv which way the copy went. */
    if (call == CALL_MEMCPY && traffic.received > 0) add_parameter(entry, &bytes_received, traffic.received);
  } else if (is_collective(call)) {
    add_parameter(entry, &bytes_sent, traffic.sent);
    add_parameter(entry, &bytes_received, traffic.received);
    add_parameter(entry, &communicator, WORLD);
    if (traffic.peer == context->thread) add_parameter(entry, &root_flag, 1);
  } else if (traffic.block > 0) {
    add_parameter(entry, &size, traffic.block);
  }
}

/* Returns the region, or 0 if it was not recorded. */
static extrae_region_t enter(gasp_context_t context, const frame_t* frame, const arguments_t* arguments) {
  const extrae_region_t region = region_of(context, frame->call);
  batch_t entry;
  entry.size = 0;
  add_record(&entry, RECORD_ENTER, region);
  if (frame->site != 0) {
    const struct {
      uint32_t type, first_level;
      uint64_t address;
    } stack = {CALLER_TYPE, 1, frame->site};
    add_payload(&entry, RECORD_CALL_STACK, &stack, sizeof stack);
  }
  add_traffic(context, &entry, frame->call, frame->traffic);
  if (arguments != NULL && arguments->has_value)
    add_parameter(&entry, frame->call >= CALL_EXIT ? &exit_status : &barrier_value,
                  (uint64_t)arguments->value);
  return context->runtime->write_records(entry.words, entry.size, 0) != 0 ? region : 0;
}

static void leave(gasp_context_t context, const frame_t* frame, va_list* arguments) {
  const traffic_t traffic = frame->traffic;
  batch_t exit;
  exit.size = 0;
  if (is_transfer(frame->call)) {
    const struct {
      uint32_t operation, communicator, target, window;
      uint64_t sent, received;
    } transfer = {frame->call, WORLD, (uint32_t)traffic.peer, 0, traffic.sent, traffic.received};
    add_payload(&exit, RECORD_TRANSFER, &transfer, sizeof transfer);
  } else if (is_collective(frame->call)) {
    const struct {
      uint32_t operation, communicator, root, group_size;
      uint64_t block_size, sent, received;
    } collective = {frame->call,   WORLD,        (uint32_t)traffic.peer, (uint32_t)context->threads,
                    traffic.block, traffic.sent, traffic.received};
    add_payload(&exit, RECORD_COLLECTIVE, &collective, sizeof collective);
  } else if (frame->call == CALL_LOCK_ATTEMPT && arguments != NULL) {
    (void)va_arg(*arguments, void*);
    add_parameter(&exit, &lock_result, va_arg(*arguments, int) != 0);
  }
  add_record(&exit, RECORD_LEAVE, frame->region);
  context->runtime->write_records(exit.words, exit.size, EXTRAE_CLOSING);
}

void extrae_gasp_begin_call(gasp_context_t context, event_t event, place_t place, va_list* list,
                            frame_t* frame) {
  const arguments_t arguments = extrae_gasp_read_arguments(event.arguments, list);
  frame->traffic = extrae_gasp_traffic_of(context, event.call, &arguments);
  if (is_transfer(event.call) && frame->traffic.peer == context->thread && !context->records_local_accesses)
    return;
  frame->site = extrae_gasp_site_address(place);
  frame->region = enter(context, frame, &arguments);
}

void extrae_gasp_end_call(gasp_context_t context, const frame_t* frame, va_list* arguments) {
  leave(context, frame, arguments);
  if (frame->traffic.onward_peer < 0) return;
  /* A call has one peer, so a copy between two other threads is a get and then a put. */
  frame_t put = *frame;
  put.traffic = (traffic_t){frame->traffic.onward_peer, -1, frame->traffic.block, frame->traffic.block, 0};
  if (enter(context, &put, NULL) != 0) leave(context, &put, NULL);
}
