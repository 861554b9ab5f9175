// The symbols that the program calls instead of the library's.
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "host/modules/shmem/call.h"
#include "host/modules/shmem/call_table.h"
#include "host/modules/shmem/job.h"
#include "host/modules/shmem/library.h"

namespace extrae::shmem {

// NOLINTBEGIN(bugprone-macro-parentheses,google-runtime-int): types and lists, and OpenSHMEM's types

// The rest is the body, which has `real` and `site`.
#define EXTRAE_SHMEM_ENTRY(Result, function, parameters, ...)            \
  extern "C" [[gnu::visibility("default")]] Result function parameters { \
    constinit static Function<Result parameters> real{"p" #function};    \
    const void* const site = __builtin_return_address(0);                \
    if (!real.find(site)) return std::type_identity_t<Result>();         \
    __VA_ARGS__                                                          \
  }

#define EXTRAE_SHMEM_PLAIN(Result, function, operation, parameters, arguments)                        \
  EXTRAE_SHMEM_ENTRY(Result, function, parameters, const PlainCall call(site, operations::operation); \
                     return real arguments;)
#define EXTRAE_SHMEM_TRANSFER(Result, function, operation, bytes, parameters, arguments) \
  EXTRAE_SHMEM_ENTRY(Result, function, parameters,                                       \
                     const TransferCall call(site, operations::operation, bytes, pe);    \
                     return real arguments;)
#define EXTRAE_SHMEM_COLLECTIVE(function, operation, details, parameters, arguments)              \
  EXTRAE_SHMEM_ENTRY(void, function, parameters,                                                  \
                     const CollectiveCall call(site, operations::operation, EXTRAE_LIST details); \
                     real arguments;)
#define EXTRAE_SHMEM_POLL(function, operation, has_succeeded, parameters, arguments)        \
  EXTRAE_SHMEM_ENTRY(int, function, parameters, PollCall call(site, operations::operation); \
                     const int result = real arguments; call.finish(has_succeeded); return result;)

EXTRAE_SHMEM_CALLS

// clang-format off
EXTRAE_SHMEM_ENTRY(void, shmem_init, (), const InitCall call(site); real();)
EXTRAE_SHMEM_ENTRY(void, start_pes, (int unused), const InitCall call(site); real(unused);)
EXTRAE_SHMEM_ENTRY(int, shmem_init_thread, (int wanted, int* provided),
                   InitCall call(site);
                   const int result = real(wanted, provided);
                   if (result != 0) call.fail();
                   return result;)
EXTRAE_SHMEM_ENTRY(void, shmem_finalize, (), const FinalizeCall call(site); real();)
EXTRAE_SHMEM_ENTRY(void, shmem_global_exit, (int status), const GlobalExitCall call(site); real(status);)
// clang-format on

// NOLINTEND(bugprone-macro-parentheses,google-runtime-int)

}  // namespace extrae::shmem
