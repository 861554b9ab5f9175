/* From an event's arguments to what the calling thread sends and receives. */
#include "adapter.h"

/* In the order of gasp_upc_reduction_t, which a compiler without collectives may lack. */
static uint64_t size_of_reduced(int type) {
  static const size_t sizes[] = {sizeof(char),  sizeof(char),   sizeof(short),      sizeof(short),
                                 sizeof(int),   sizeof(int),    sizeof(long),       sizeof(long),
                                 sizeof(float), sizeof(double), sizeof(long double)};
  return type >= 0 && (size_t)type < sizeof sizes / sizeof *sizes ? sizes[type] : 0;
}

static int owner_of(const void* pointer) { return pointer != NULL ? extrae_upc_threadof(pointer) : -1; }

arguments_t extrae_gasp_read_arguments(const char* letters, va_list* list) {
  arguments_t arguments = {.destination = -1, .source = -1, .count = 1};
  for (; *letters != '\0'; ++letters) {
    switch (*letters) {
      case 'D': arguments.destination = owner_of(va_arg(*list, void*)); break;
      case 'S': arguments.source = owner_of(va_arg(*list, void*)); break;
      case 'k': arguments.count = va_arg(*list, size_t); break;
      case 'n': arguments.size = va_arg(*list, size_t); break;
      case 't': arguments.size = size_of_reduced(va_arg(*list, int)); break;
      case 'b': arguments.has_value = va_arg(*list, int) != 0; break;
      case 'v': arguments.value = va_arg(*list, int); break;
      case 'x':
        arguments.has_value = 1;
        arguments.value = va_arg(*list, int);
        break;
      /* NOLINTNEXTLINE(bugprone-branch-clone): the types differ */
      case 'i': (void)va_arg(*list, int); break;
      case 'z': (void)va_arg(*list, size_t); break;
      default: (void)va_arg(*list, void*);
    }
  }
  return arguments;
}

static traffic_t transfer_of(int thread, const arguments_t* arguments) {
  const uint64_t bytes = arguments->size;
  const int destination = arguments->destination >= 0 ? arguments->destination : thread;
  const int source = arguments->source;
  if (source < 0 || (source == thread && arguments->destination >= 0))
    return (traffic_t){destination, -1, bytes, bytes, 0};
  return (traffic_t){source, destination != thread ? destination : -1, bytes, 0, bytes};
}

/* As for MPI, these are the sizes of the thread's own buffers. */
traffic_t extrae_gasp_traffic_of(gasp_context_t context, call_t call, const arguments_t* arguments) {
  if (is_transfer(call)) return transfer_of(context->thread, arguments);
  const int root = arguments->source >= 0 ? arguments->source : arguments->destination;
  const uint64_t at_root = root == context->thread ? 1 : 0;
  const uint64_t threads = (uint64_t)context->threads;
  const uint64_t block = arguments->size;
  /* A reduction's elements are spread over the threads. */
  const uint64_t share = (arguments->count + threads - 1) / threads * arguments->size;
  switch (call) {
    case CALL_BROADCAST: return (traffic_t){root, -1, block, at_root * block, (1 - at_root) * block};
    case CALL_SCATTER: return (traffic_t){root, -1, block, at_root * threads * block, block};
    case CALL_GATHER: return (traffic_t){root, -1, block, block, at_root * threads * block};
    case CALL_GATHER_ALL: return (traffic_t){-1, -1, block, block, threads * block};
    case CALL_EXCHANGE: return (traffic_t){-1, -1, block, threads * block, threads * block};
    case CALL_PERMUTE: return (traffic_t){-1, -1, block, block, block};
    case CALL_REDUCE: return (traffic_t){root, -1, share, share, at_root * arguments->size};
    case CALL_PREFIX_REDUCE: return (traffic_t){-1, -1, share, share, share};
    default: return (traffic_t){-1, -1, arguments->count * arguments->size, 0, 0};
  }
}
