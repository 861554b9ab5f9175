/* Types and constants of the C API. Names, values and layouts are fixed by Extrae's ABI. */
#ifndef EXTRAE_SDK_TYPES_H
#define EXTRAE_SDK_TYPES_H

#if defined(__GNUC__)
#define EXTRAE_API __attribute__((visibility("default")))
#else
#define EXTRAE_API
#endif

/* For the calls that programs make most: it spares the jump through the linker's stub. */
#if defined(__GNUC__) && __GNUC__ >= 6 && defined(__x86_64__) && !defined(__clang__) && \
    !defined(__INTEL_COMPILER) && !defined(__NVCOMPILER) && !defined(__CUDACC__)
#define EXTRAE_HOT_ __attribute__((noplt))
#else
#define EXTRAE_HOT_
#endif

typedef unsigned extrae_type_t;
typedef unsigned long long extrae_value_t;
typedef unsigned extrae_comm_tag_t;
typedef unsigned extrae_comm_partner_t;
typedef long long extrae_comm_id_t;

/* As a message's partner: the calling task, whatever its id. */
#define EXTRAE_COMM_PARTNER_MYSELF 0xFFFFFFFFU

typedef enum extrae_INIT_TYPE {
  EXTRAE_NOT_INITIALIZED = 0,
  EXTRAE_INITIALIZED_EXTRAE_INIT = 1,
  EXTRAE_INITIALIZED_MPI_INIT = 2,
  EXTRAE_INITIALIZED_SHMEM_INIT = 3
} extrae_init_type_t;

typedef enum extrae_USER_COMMUNICATION_TYPES {
  EXTRAE_USER_SEND = 0,
  EXTRAE_USER_RECV = 1
} extrae_user_communication_types_t;

typedef enum extrae_USER_FUNCTION {
  EXTRAE_USER_FUNCTION_NONE = -1,
  EXTRAE_USER_FUNCTION_LEAVE = 0,
  EXTRAE_USER_FUNCTION_ENTER = 1
} extrae_user_function_t;

/* One end of a message. Two ends pair when their tasks, tag and id agree. */
typedef struct extrae_UserCommunication {
  extrae_user_communication_types_t type;
  extrae_comm_tag_t tag;
  unsigned size;                 /* bytes; the receiver's figure is the one shown */
  extrae_comm_partner_t partner; /* the other end's task, from 0 */
  extrae_comm_id_t id;
} extrae_user_communication_t;

/* Records that share one timestamp. */
typedef struct extrae_CombinedEvents {
  int HardwareCounters;
  int Callers;
  int UserFunction; /* an extrae_user_function_t */
  unsigned nEvents;
  extrae_type_t* Types;
  extrae_value_t* Values;
  unsigned nCommunications;
  extrae_user_communication_t* Communications;
} extrae_combined_events_t;

/* Bits of Extrae_set_options. */
#define EXTRAE_DISABLE_ALL_OPTIONS 0
#define EXTRAE_CALLER_OPTION 1
#define EXTRAE_HWC_OPTION 2
#define EXTRAE_MPI_HWC_OPTION 4
#define EXTRAE_MPI_OPTION 8
#define EXTRAE_OMP_OPTION 16
#define EXTRAE_OMP_HWC_OPTION 32
#define EXTRAE_UF_HWC_OPTION 64
#define EXTRAE_PTHREAD_OPTION 128
#define EXTRAE_PTHREAD_HWC_OPTION 256
#define EXTRAE_SAMPLING_OPTION 512
#define EXTRAE_ENABLE_ALL_OPTIONS 1023

#endif
