// Event types and states with a fixed meaning. They are Extrae's numbers, so Paraver's stock views work.
#pragma once

#include <cstdint>

namespace extrae::format {

inline constexpr uint32_t kApplicationType = 40000001;
inline constexpr uint32_t kTraceStartType = 40000002;
inline constexpr uint32_t kFlushType = 40000003;
inline constexpr uint32_t kTracingType = 40000012;
inline constexpr uint32_t kProcessIdType = 40000036;
inline constexpr uint32_t kParentProcessIdType = 40000037;
inline constexpr uint32_t kForkDepthType = 40000038;
// These are ours: Extrae has no such types.
inline constexpr uint32_t kLostRecordsType = 40000900;
inline constexpr uint32_t kOverwrittenRecordsType = 40000901;
inline constexpr uint32_t kRegionType = 60000900;
inline constexpr uint32_t kMarkType = 60000901;

// With a level added, the types of the functions on a stack.
inline constexpr uint32_t kCallerType = 70000000;
inline constexpr uint32_t kSampleType = 30000000;

inline constexpr uint32_t kOpenMpFunctionType = 60000018;
inline constexpr uint32_t kUserFunctionType = 60000019;
// Added to either function type, it gives the type of its source line.
inline constexpr uint32_t kLineTypeOffset = 100;

inline constexpr uint32_t kRunningState = 1;
inline constexpr uint32_t kIoState = 12;
inline constexpr uint32_t kTracingDisabledState = 14;
inline constexpr uint32_t kOthersState = 15;

}  // namespace extrae::format
