// Event types with a fixed meaning, for all that more than one module knows. Where Extrae has
// a number it is the same, so Paraver's stock views work.
#pragma once

#include <cstdint>

#include "shared/format/states.h"

namespace extrae::format {

// What the tracer says of itself and of the process.
inline constexpr uint32_t kApplicationType = 40000001;
inline constexpr uint32_t kTraceStartType = 40000002;
inline constexpr uint32_t kFlushType = 40000003;
inline constexpr uint32_t kTracingType = 40000012;
inline constexpr uint32_t kBurstType = 40000015;
inline constexpr uint32_t kModeType = 40000018;
inline constexpr uint32_t kProcessIdType = 40000036;
inline constexpr uint32_t kParentProcessIdType = 40000037;
inline constexpr uint32_t kForkDepthType = 40000038;
inline constexpr uint32_t kLostRecordsType = 40000900;
inline constexpr uint32_t kOverwrittenRecordsType = 40000901;
// The event after it ends a slice whose true beginning or end was not recorded.
inline constexpr uint32_t kUnmeasuredType = 40000902;
// In Paraver's thread view: 1 plus the id of the virtual thread that is resumed, or 0 at its suspend.
inline constexpr uint32_t kVirtualThreadType = 40000904;
// The thread's CPU time in ns since its previous event of this type, or 0 where that is not known.
inline constexpr uint32_t kCpuTimeType = 40000905;

inline constexpr uint32_t kRegionType = 60000900;
inline constexpr uint32_t kMarkType = 60000901;
// A thread works for a span. In raw files the value of such a region is the number of the span's region.
inline constexpr uint32_t kSpanWorkType = 60000910;

// With a level added, the types of the functions on a stack.
inline constexpr uint32_t kCallerType = 70000000;
inline constexpr uint32_t kSampleType = 30000000;

inline constexpr uint32_t kOpenMpFunctionType = 60000018;
inline constexpr uint32_t kUserFunctionType = 60000019;
inline constexpr uint32_t kThreadRoutineType = 60000020;
inline constexpr uint32_t kExecutedTaskType = 60000023;
inline constexpr uint32_t kCreatedTaskType = 60000024;
// Added to one of those five, it gives the type of its source line.
inline constexpr uint32_t kLineTypeOffset = 100;

inline constexpr uint32_t kParallelType = 60000001;
inline constexpr uint32_t kOpenMpBarrierType = 60000005;
inline constexpr uint32_t kOpenMpJoinType = 60000016;
inline constexpr uint32_t kTaskwaitType = 60000022;
inline constexpr uint32_t kTaskgroupType = 60000025;
inline constexpr uint32_t kPthreadCallType = 61000000;

// What describes a pthread call, or a thread's routine.
inline constexpr uint32_t kLockType = 61000900;
inline constexpr uint32_t kLockNameType = 61000901;  // in raw files, the lock's address
inline constexpr uint32_t kLockHolderType = 61000902;
inline constexpr uint32_t kConditionMutexType = 61000903;
inline constexpr uint32_t kCallErrorType = 61000904;
inline constexpr uint32_t kThreadNumberType = 61000905;
inline constexpr uint32_t kKernelThreadType = 61000906;

inline constexpr uint32_t kProcessCallType = 40000027;
inline constexpr uint32_t kChildType = 40000030;

inline constexpr uint32_t kIoCallType = 40000004;
inline constexpr uint32_t kDescriptorType = 40000010;
inline constexpr uint32_t kIoSizeType = 40000011;
inline constexpr uint32_t kDescriptorKindType = 40000013;
inline constexpr uint32_t kFileNameType = 40000059;

inline constexpr uint32_t kHeapCallType = 40000040;
inline constexpr uint32_t kHeapSizeType = 40000041;
inline constexpr uint32_t kPassedAddressType = 40000042;
inline constexpr uint32_t kReturnedAddressType = 40000043;

// Each family of counters ends where the next begins.
inline constexpr uint32_t kCounterSetType = 41999999;
inline constexpr uint32_t kFirstPresetCounterType = 42000000;
inline constexpr uint32_t kFirstAbsoluteCounterType = 43000000;
inline constexpr uint32_t kFirstNativeCounterType = 44000000;
inline constexpr uint32_t kFirstResourceType = 45000000;
inline constexpr uint32_t kFirstHeapUsageType = 46000000;

// MPI's calls have five types, and one numbering. Those of OpenSHMEM and UPC have values of ours.
inline constexpr uint32_t kMpiPointToPointType = 50000001;
inline constexpr uint32_t kMpiCollectiveType = 50000002;
inline constexpr uint32_t kMpiOtherType = 50000003;
inline constexpr uint32_t kMpiOneSidedType = 50000004;
inline constexpr uint32_t kMpiIoType = 50000005;
inline constexpr uint32_t kShmemCallType = 52000000;
inline constexpr uint32_t kUpcCallType = 53000000;

// What describes a call of any of the three.
inline constexpr uint32_t kMpiFileSizeType = 50000110;
inline constexpr uint32_t kFailedProbesType = 50000300;
inline constexpr uint32_t kFailedProbeTimeType = 50000301;
inline constexpr uint32_t kFailedTestsType = 50000304;
inline constexpr uint32_t kFailedTestTimeType = 50000305;
inline constexpr uint32_t kTransferSizeType = 50001000;
inline constexpr uint32_t kTargetRankType = 50001001;
inline constexpr uint32_t kOriginAddressType = 50001002;
inline constexpr uint32_t kTargetDisplacementType = 50001003;
inline constexpr uint32_t kBytesSentType = 50100001;
inline constexpr uint32_t kBytesReceivedType = 50100002;
inline constexpr uint32_t kIsRootType = 50100003;
inline constexpr uint32_t kCommunicatorType = 50100004;

inline constexpr uint32_t kFirstBurstTotalType = 54000000;
inline constexpr uint32_t kLastBurstTotalType = 54999999;

inline constexpr uint32_t kGpuBytesType = 63000002;
inline constexpr uint32_t kKernelType = 63000019;
inline constexpr uint32_t kGpuMemoryType = 63000900;
// A kernel's figures are from the first of these to the second.
inline constexpr uint32_t kKernelGridType = 63000901;  // x, and then y and z
inline constexpr uint32_t kKernelRegistersType = 63000908;

inline constexpr uint32_t kWorkflowProcessType = 68000001;
inline constexpr uint32_t kWorkflowTaskType = 68000002;
inline constexpr uint32_t kTaskStatusType = 68000003;
inline constexpr uint32_t kFirstTaskFigureType = 68000010;
inline constexpr uint32_t kLastTaskFigureType = 68000099;

}  // namespace extrae::format
