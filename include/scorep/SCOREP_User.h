/* Score-P's common user macros over our API, so that its users' sources compile unchanged. As there, they do
 * nothing unless SCOREP_USER_ENABLE is defined, and they may be written with or without a semicolon.
 */
#ifndef EXTRAE_SDK_SCOREP_USER_H
#define EXTRAE_SDK_SCOREP_USER_H

#include <stdint.h>

typedef uint32_t SCOREP_User_RegionHandle;
typedef uint32_t SCOREP_User_RegionType;
#define SCOREP_USER_INVALID_REGION 0

#define SCOREP_USER_REGION_TYPE_COMMON 0
#define SCOREP_USER_REGION_TYPE_FUNCTION 1
#define SCOREP_USER_REGION_TYPE_LOOP 2
#define SCOREP_USER_REGION_TYPE_DYNAMIC 4
#define SCOREP_USER_REGION_TYPE_PHASE 8
#define SCOREP_USER_METRIC_TYPE_INT64 0
#define SCOREP_USER_METRIC_TYPE_UINT64 1
#define SCOREP_USER_METRIC_TYPE_DOUBLE 2
#define SCOREP_USER_METRIC_CONTEXT_GLOBAL 0
#define SCOREP_USER_METRIC_CONTEXT_CALLPATH 1

#if defined(SCOREP_USER_ENABLE) && !defined(EXTRAE_DISABLE)

#include "../extrae/detail/foreign.h"

/* Threads may race to give a handle its value, which is the same for all. */
#define EXTRAE_HANDLE_(handle) __atomic_load_n(&(handle), __ATOMIC_RELAXED)
#define EXTRAE_SET_ONCE_(handle, value) \
  (EXTRAE_HANDLE_(handle) == 0 ? __atomic_store_n(&(handle), value, __ATOMIC_RELAXED) : (void)0)

#define SCOREP_USER_REGION_DEFINE(handle) static SCOREP_User_RegionHandle handle = SCOREP_USER_INVALID_REGION;
#define SCOREP_USER_GLOBAL_REGION_DEFINE(handle) SCOREP_User_RegionHandle handle = SCOREP_USER_INVALID_REGION;
#define SCOREP_USER_GLOBAL_REGION_EXTERNAL(handle) extern SCOREP_User_RegionHandle handle;
#define SCOREP_USER_REGION_INIT(handle, name, type) \
  (void)(type), EXTRAE_SET_ONCE_(handle, Extrae_define_region(name, __FILE__, __LINE__));
#define SCOREP_USER_REGION_ENTER(handle) extrae_push_(EXTRAE_HANDLE_(handle));
#define SCOREP_USER_REGION_BEGIN(handle, name, type)                                      \
  (void)(type), EXTRAE_SET_ONCE_(handle, Extrae_define_region(name, __FILE__, __LINE__)), \
      extrae_push_(EXTRAE_HANDLE_(handle));
#define SCOREP_USER_REGION_END(handle) EXTRAE_IGNORE_(handle), extrae_pop_();
#define SCOREP_USER_REGION_BY_NAME_BEGIN(name, type) \
  (void)(type), extrae_push_named_(name, __FILE__, __LINE__);
#define SCOREP_USER_REGION_BY_NAME_END(name) EXTRAE_IGNORE_(name), extrae_pop_();
#define SCOREP_USER_FUNC_BEGIN()              \
  SCOREP_USER_REGION_DEFINE(extrae_function_) \
  SCOREP_USER_REGION_BEGIN(extrae_function_, __func__, SCOREP_USER_REGION_TYPE_FUNCTION)
#define SCOREP_USER_FUNC_END() SCOREP_USER_REGION_END(extrae_function_)
#ifdef __cplusplus
#define SCOREP_USER_REGION(name, type) \
  const extrae_foreign_scope_ EXTRAE_UNIQUE_(extrae_scope_)(((void)(type), name), __FILE__, __LINE__);
#endif

#define SCOREP_USER_METRIC_LOCAL(handle) static extrae_type_t handle = 0;
#define SCOREP_USER_METRIC_GLOBAL(handle) extrae_type_t handle = 0;
#define SCOREP_USER_METRIC_EXTERNAL(handle) extern extrae_type_t handle;
#define SCOREP_USER_METRIC_INIT(handle, name, unit, type, context) \
  (void)(type), (void)(context), EXTRAE_SET_ONCE_(handle, Extrae_define_counter(name, unit));
#define SCOREP_USER_METRIC_INT64(handle, value) extrae_signed_event_(EXTRAE_HANDLE_(handle), value);
#define SCOREP_USER_METRIC_UINT64(handle, value) Extrae_event(EXTRAE_HANDLE_(handle), value);
#define SCOREP_USER_METRIC_DOUBLE(handle, value) Extrae_real_event(EXTRAE_HANDLE_(handle), value);

#define EXTRAE_PARAMETER_(definition, record, value)  \
  {                                                   \
    static extrae_type_t extrae_parameter_ = 0;       \
    EXTRAE_SET_ONCE_(extrae_parameter_, definition);  \
    record(EXTRAE_HANDLE_(extrae_parameter_), value); \
  }
#define SCOREP_USER_PARAMETER_INT64(name, value) \
  EXTRAE_PARAMETER_(Extrae_define_counter(name, ""), extrae_signed_event_, value)
#define SCOREP_USER_PARAMETER_UINT64(name, value) \
  EXTRAE_PARAMETER_(Extrae_define_counter(name, ""), Extrae_event, value)
#define SCOREP_USER_PARAMETER_STRING(name, value) \
  EXTRAE_PARAMETER_(Extrae_define_type(name), Extrae_text_event, value)

#define SCOREP_RECORDING_ON() Extrae_restart();
#define SCOREP_RECORDING_OFF() Extrae_shutdown();
#define SCOREP_RECORDING_IS_ON() Extrae_is_recording()

#else

#define SCOREP_USER_REGION_DEFINE(handle)
#define SCOREP_USER_GLOBAL_REGION_DEFINE(handle)
#define SCOREP_USER_GLOBAL_REGION_EXTERNAL(handle)
#define SCOREP_USER_REGION_INIT(handle, name, type)
#define SCOREP_USER_REGION_ENTER(handle)
#define SCOREP_USER_REGION_BEGIN(handle, name, type)
#define SCOREP_USER_REGION_END(handle)
#define SCOREP_USER_REGION_BY_NAME_BEGIN(name, type)
#define SCOREP_USER_REGION_BY_NAME_END(name)
#define SCOREP_USER_FUNC_BEGIN()
#define SCOREP_USER_FUNC_END()
#define SCOREP_USER_REGION(name, type)
#define SCOREP_USER_METRIC_LOCAL(handle)
#define SCOREP_USER_METRIC_GLOBAL(handle)
#define SCOREP_USER_METRIC_EXTERNAL(handle)
#define SCOREP_USER_METRIC_INIT(handle, name, unit, type, context)
#define SCOREP_USER_METRIC_INT64(handle, value)
#define SCOREP_USER_METRIC_UINT64(handle, value)
#define SCOREP_USER_METRIC_DOUBLE(handle, value)
#define SCOREP_USER_PARAMETER_INT64(name, value)
#define SCOREP_USER_PARAMETER_UINT64(name, value)
#define SCOREP_USER_PARAMETER_STRING(name, value)
#define SCOREP_RECORDING_ON()
#define SCOREP_RECORDING_OFF()
#define SCOREP_RECORDING_IS_ON() 0

#endif
#endif
