/* The names that the API had before it was called Extrae. Each is the same function as its Extrae_ twin. */
#ifndef EXTRAE_SDK_LEGACY_H
#define EXTRAE_SDK_LEGACY_H

#include "extrae.h"

/* X(name) once under each old prefix. */
#define EXTRAE_FOR_LEGACY_PREFIXES(X, name) \
  X(OMPItrace_##name, name) X(MPItrace_##name, name) X(OMPtrace_##name, name) X(SEQtrace_##name, name)

#define EXTRAE_DECLARE_TWIN(twin, name) EXTRAE_API __typeof__(Extrae_##name) twin;
#define EXTRAE_DECLARE_LEGACY(name) EXTRAE_FOR_LEGACY_PREFIXES(EXTRAE_DECLARE_TWIN, name)

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
EXTRAE_DECLARE_LEGACY(init)
EXTRAE_DECLARE_LEGACY(fini)
EXTRAE_DECLARE_LEGACY(is_initialized)
EXTRAE_DECLARE_LEGACY(flush)
EXTRAE_DECLARE_LEGACY(shutdown)
EXTRAE_DECLARE_LEGACY(restart)
EXTRAE_DECLARE_LEGACY(set_options)
EXTRAE_DECLARE_LEGACY(get_version)
EXTRAE_DECLARE_LEGACY(event)
EXTRAE_DECLARE_LEGACY(nevent)
EXTRAE_DECLARE_LEGACY(emit_CombinedEvents)
EXTRAE_DECLARE_LEGACY(init_CombinedEvents)
EXTRAE_DECLARE_LEGACY(init_UserCommunication)
EXTRAE_DECLARE_LEGACY(define_event_type)
EXTRAE_DECLARE_LEGACY(change_num_threads)
EXTRAE_DECLARE_LEGACY(set_num_tentative_threads)
EXTRAE_DECLARE_LEGACY(notify_new_pthread)
EXTRAE_DECLARE_LEGACY(resume_virtual_thread)
EXTRAE_DECLARE_LEGACY(suspend_virtual_thread)
EXTRAE_DECLARE_LEGACY(register_stacked_type)
EXTRAE_DECLARE_LEGACY(register_codelocation_type)
EXTRAE_DECLARE_LEGACY(register_function_address)
EXTRAE_DECLARE_LEGACY(function_from_address)
EXTRAE_DECLARE_LEGACY(user_function)
EXTRAE_DECLARE_LEGACY(user_function_at_level)
EXTRAE_DECLARE_LEGACY(eventandcounters)
EXTRAE_DECLARE_LEGACY(neventandcounters)
EXTRAE_DECLARE_LEGACY(counters)
EXTRAE_DECLARE_LEGACY(next_hwc_set)
EXTRAE_DECLARE_LEGACY(previous_hwc_set)
EXTRAE_DECLARE_LEGACY(tracing_mode)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#define MPITRACE_DISABLE_ALL_OPTIONS EXTRAE_DISABLE_ALL_OPTIONS
#define MPITRACE_CALLER_OPTION EXTRAE_CALLER_OPTION
#define MPITRACE_HWC_OPTION EXTRAE_HWC_OPTION
#define MPITRACE_MPI_HWC_OPTION EXTRAE_MPI_HWC_OPTION
#define MPITRACE_MPI_OPTION EXTRAE_MPI_OPTION
#define MPITRACE_OMP_OPTION EXTRAE_OMP_OPTION
#define MPITRACE_OMP_HWC_OPTION EXTRAE_OMP_HWC_OPTION
#define MPITRACE_UF_HWC_OPTION EXTRAE_UF_HWC_OPTION
#define MPITRACE_PTHREAD_OPTION EXTRAE_PTHREAD_OPTION
#define MPITRACE_PTHREAD_HWC_OPTION EXTRAE_PTHREAD_HWC_OPTION
#define MPITRACE_SAMPLING_OPTION EXTRAE_SAMPLING_OPTION
#define MPITRACE_ENABLE_ALL_OPTIONS EXTRAE_ENABLE_ALL_OPTIONS

#endif
