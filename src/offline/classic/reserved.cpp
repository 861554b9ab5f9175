#include "offline/classic/reserved.h"

#include "offline/classic/keys.h"
#include "offline/classic/workflow.h"
#include "shared/format/type_ranges.h"

namespace extrae::classic {
namespace {

using model::Paradigm;
using KeyMeaning = model::Key::Meaning;

constexpr bool is_between(uint32_t type, uint32_t first, uint32_t last) {
  return type >= first && type <= last;
}

struct CallParameter {
  uint32_t type;
  KeyMeaning meaning = KeyMeaning::kNone;
  const char* identifier = "";
  bool lasts = false;
};

constexpr auto kCallParameters = std::to_array<CallParameter>({
    {format::kBytesSentType, KeyMeaning::kBytesSent, "bytes_sent"},
    {format::kBytesReceivedType, KeyMeaning::kBytesReceived, "bytes_received"},
    {format::kIsRootType, KeyMeaning::kNone, "is_root"},
    {format::kCommunicatorType, KeyMeaning::kGroup, "communicator"},
    {format::kTransferSizeType, KeyMeaning::kSize, "bytes"},
    {format::kTargetRankType, KeyMeaning::kTarget, "target"},
    {format::kOriginAddressType, KeyMeaning::kNone, "origin_address"},
    {format::kTargetDisplacementType, KeyMeaning::kNone, "target_displacement"},
    {format::kMpiFileSizeType, KeyMeaning::kSize, "file_bytes"},
    {format::kDescriptorType},
    {.type = format::kDescriptorKindType, .lasts = true},
    {.type = format::kFileNameType, .lasts = true},
    {format::kIoSizeType, KeyMeaning::kSize},
    {format::kHeapSizeType, KeyMeaning::kSize},
    {format::kPassedAddressType},
    {format::kReturnedAddressType},
    {format::kLockType, KeyMeaning::kLock, "lock_address"},
    {format::kLockNameType, KeyMeaning::kLockName, "lock"},
    {format::kLockHolderType, KeyMeaning::kLockHolder, "holder"},
    {format::kConditionMutexType, KeyMeaning::kConditionMutex, "mutex_address"},
    {format::kCallErrorType, KeyMeaning::kError, "error"},
    {format::kChildType, KeyMeaning::kChild, "child"},
});

AttributeRule stack_rule(uint32_t type) {
  const auto frame = [&](uint32_t owner, KeyMeaning meaning, uint32_t base) {
    return AttributeRule{.owner = owner, .meaning = meaning, .level = type - base};
  };
  if (format::is_caller_type(type)) {
    return type > format::kCallerLineType
               ? frame(AttributeRule::kAnyCall, KeyMeaning::kCallerLine, format::kCallerLineType)
               : frame(AttributeRule::kAnyCall, KeyMeaning::kCaller, format::kCallerType);
  }
  if (type == format::kSampleLineType) return {format::kSampleType, KeyMeaning::kLine};
  return type > format::kSampleLineType
             ? frame(format::kSampleType, KeyMeaning::kCallerLine, format::kSampleLineType)
             : frame(format::kSampleType, KeyMeaning::kCaller, format::kSampleType);
}

// The type whose slices its values describe until they end, or 0.
uint32_t described_type(uint32_t type, const Types& types) {
  if (types[type].describes != 0) return types[type].describes;
  if (format::is_function_type(type - format::kLineTypeOffset)) return type - format::kLineTypeOffset;
  if (is_between(type, format::kTaskStatusType, format::kLastTaskFigureType))
    return format::kWorkflowTaskType;
  if (is_between(type, format::kKernelGridType, format::kKernelRegistersType)) return format::kKernelType;
  return type == format::kGpuBytesType && types.known.contains(format::kGpuMemoryType)
             ? format::kGpuMemoryType
             : 0;
}

}  // namespace

model::Origin origin_of(uint32_t type) {
  if (type < format::kReservedTypes.front().first) return model::Origin::kProgram;
  if (is_in(format::kBookkeepingTypes, type)) return model::Origin::kTracer;
  return is_in(format::kReservedTypes, type) ? model::Origin::kLibrary : model::Origin::kProgram;
}

// Pauses and losses explain gaps, so they stay in view.
bool is_minor(uint32_t type) {
  return origin_of(type) == model::Origin::kTracer && type != format::kTracingType &&
         !is_between(type, format::kLostRecordsType, format::kOverwrittenRecordsType);
}

std::optional<Shape> reserved_shape(uint32_t type) {
  if (type == format::kUserFunctionType || type == format::kUserFunctionType + format::kLineTypeOffset ||
      type == format::kRegionType || type == format::kSpanWorkType) {
    return Shape::kNested;
  }
  if (type == format::kMarkType || format::is_sample_type(type) || format::is_caller_type(type))
    return Shape::kInstant;
  // It is 0 during a pause and never set before one, so as slices it would show the opposite.
  if (type == format::kTracingType) return Shape::kCounter;
  // Calls are known without their labels.
  const bool is_call = paradigm_of(type) != Paradigm::kNone && paradigm_of(type) != Paradigm::kOpenMp;
  return is_call || role_of({type, 0}).action != model::Action::kNone || type == format::kTaskgroupType
             ? std::optional(Shape::kSlices)
             : std::nullopt;
}

Paradigm paradigm_of(uint32_t type) {
  switch (type) {
    case format::kShmemCallType: return Paradigm::kShmem;
    case format::kUpcCallType: return Paradigm::kUpc;
    case format::kIoCallType: return Paradigm::kIo;
    case format::kHeapCallType: return Paradigm::kHeap;
    case format::kPthreadCallType: return Paradigm::kPthread;
    case format::kProcessCallType: return Paradigm::kProcess;
    default: break;
  }
  if (is_between(type, format::kMpiPointToPointType, format::kMpiIoType)) return Paradigm::kMpi;
  return is_between(type, format::kParallelType, format::kOpenMpFunctionType) ? Paradigm::kOpenMp
                                                                              : Paradigm::kNone;
}

// Extrae numbers PAPI's presets, native counters and uncore counters from 42, 44 and 46 million, and the
// running totals of each from a million later. The use of resources and of the heap lie among the last two.
void describe_metric(uint32_t type, model::Metric& metric) {
  using Meaning = model::Metric::Meaning;
  constexpr uint32_t kFamilySize = format::kFirstAbsoluteCounterType - format::kFirstPresetCounterType;
  constexpr uint32_t kFamilies = 6;
  const bool is_resource = is_between(type, format::kFirstResourceType, format::kFirstResourceType + 15);
  const bool is_heap = is_between(type, format::kFirstHeapUsageType, format::kFirstHeapUsageType + 4);
  const uint32_t family = (type - format::kFirstPresetCounterType) / kFamilySize;
  if (family < kFamilies && !is_resource && !is_heap) {
    metric.meaning = Meaning::kHardwareCounter;
    metric.is_increase = family % 2 == 0;
    return;
  }
  if (is_between(type, format::kLostRecordsType, format::kOverwrittenRecordsType))
    metric.meaning = Meaning::kMissingRecords;
  if (type == format::kCpuTimeType) metric.meaning = Meaning::kCpuTime;
  if (type == format::kFailedProbesType || type == format::kFailedTestsType)
    metric.meaning = Meaning::kFailedPolls;
  if (type == format::kFailedProbeTimeType || type == format::kFailedTestTimeType)
    metric.meaning = Meaning::kFailedPollTime;
  metric.is_increase = is_resource || metric.meaning != Meaning::kNone ||
                       is_between(type, format::kFirstBurstTotalType, format::kLastBurstTotalType);
}

AttributeRule attribute_rule(uint32_t type, const Types& types) {
  if (const EventType& key = types[type]; key.is_key)
    return {key.describes, own_key_meaning(key.copy_of != 0 ? key.copy_of : type), key_lasts(key)};
  if (const uint32_t owner = described_type(type, types); owner != 0) {
    KeyMeaning meaning = KeyMeaning::kNone;
    if (types[type].is_line || format::is_function_type(type - format::kLineTypeOffset))
      meaning = KeyMeaning::kLine;
    if (owner == format::kWorkflowTaskType) meaning = task_key_meaning(type);
    return {owner, meaning, true};
  }
  if (type == format::kThreadNumberType) return {kAnyType, KeyMeaning::kThread};
  if (type == format::kKernelThreadType) return {format::kThreadRoutineType, KeyMeaning::kKernelThread};
  if (type == format::kThreadRoutineType) return {format::kPthreadCallType, KeyMeaning::kNone, true};
  if (is_between(type, format::kProcessIdType, format::kForkDepthType)) return {format::kApplicationType};
  if (type == format::kWholeStackType) return {format::kSampleType, KeyMeaning::kWholeStack};
  if (format::is_caller_type(type) || (format::is_sample_type(type) && type != format::kSampleType))
    return stack_rule(type);
  const auto* parameter = std::ranges::find(kCallParameters, type, &CallParameter::type);
  if (parameter == kCallParameters.end()) return {};
  return {AttributeRule::kAnyCall, parameter->meaning, parameter->lasts, parameter->identifier};
}

}  // namespace extrae::classic
