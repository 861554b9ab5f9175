#include "offline/read/raw/definitions/thread_routines.h"

#include <optional>

#include "offline/io/text.h"
#include "offline/read/raw/definitions/code_locations.h"
#include "offline/read/raw/files/cursor.h"
#include "shared/format/catalogue.h"

namespace extrae::raw {
namespace {

// A routine also shows on a thread's creator, where the kernel's id does not follow it.
std::optional<Record> own_routine(ChunkStore& store, const StreamIndex& stream) {
  // The tracer's readings may come first.
  constexpr size_t kMostRecords = 128;
  constexpr size_t kBufferSize = 1024;
  std::optional<Record> routine;
  Cursor cursor(store, stream, kBufferSize);
  for (size_t count = 0; count < kMostRecords && cursor.next(); ++count) {
    const Record& record = cursor.record();
    if (record.tag != format::Tag::kEvent) continue;
    if (record.operand == format::kThreadRoutineType) routine = record;
    if (record.operand == format::kKernelThreadType) return routine;
  }
  return std::nullopt;
}

}  // namespace

std::string callable_behind(const std::string& function) {
  constexpr std::string_view kInvoker = "std::thread::_Invoker<std::tuple<";
  constexpr std::string_view kAsync = "std::__future_base::_Async_state_impl<";
  if (function.find("::_M_run()") == std::string::npos) return function;
  const size_t async = function.find(kAsync);
  const size_t invoker = function.find(kInvoker, async != std::string::npos ? async : 0);
  if (invoker == std::string::npos) return function;
  const size_t begin = invoker + kInvoker.size();
  size_t depth = 0;
  for (size_t end = begin; end < function.size(); ++end) {
    const char letter = function[end];
    if (depth == 0 && (letter == ',' || letter == '>'))
      return std::string(io::trimmed(std::string_view(function).substr(begin, end - begin)));
    if (letter == '<' || letter == '(') ++depth;
    if (letter == '>' || letter == ')') --depth;
  }
  return function;
}

void name_threads_by_routine(ChunkStore& store, CodeLocations& locations, Source& source) {
  for (const StreamIndex& stream : source.index.threads) {
    if (stream.id == source.first_stream || source.thread_names.contains(stream.id)) continue;
    const std::optional<Record> routine = own_routine(store, stream);
    const std::string name = routine ? locations.function_at(source.number, *routine) : "";
    if (!name.empty()) source.thread_names[stream.id] = io::as_utf8(name);
  }
}

}  // namespace extrae::raw
