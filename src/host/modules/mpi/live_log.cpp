#include "host/modules/mpi/live_log.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <utility>

namespace extrae::mpi {
namespace {

constexpr std::string_view kIntegers =
    "dest source tag sendtag recvtag root rank target_rank required color key split_type ndims maxdims "
    "reorder "
    "nnodes indegree outdegree local_leader remote_leader high maxprocs disp_unit assert lock_type amode "
    "partitions partition partition_low partition_high fd whence atomic";
constexpr std::string_view kCounts = "count sendcount recvcount origin_count result_count target_count";
constexpr std::string_view kLongIntegers = "size offset target_disp";
constexpr std::string_view kDatatypes =
    "datatype sendtype recvtype origin_datatype result_datatype target_datatype";
constexpr std::string_view kCommunicators = "comm local_comm";

using Name = std::array<char, MPI_MAX_OBJECT_NAME>;

using Line = platform::FixedText<1024>;

template <typename Number>
void add_number(Line& line, Number number, int base = 10) {
  std::array<char, 24> digits;
  line.append({{digits.data(), std::to_chars(digits.begin(), digits.end(), number, base).ptr}});
}

// In one write, so that the lines of threads and ranks do not mix.
void print(Line& line) {
  const std::span text(line.data(), std::string_view(line).size() + 1);
  // A name that the program chose must not break the line.
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '?');
  text.back() = '\n';
  const int saved_errno = errno;
  while (write(STDERR_FILENO, text.data(), text.size()) < 0 && errno == EINTR) continue;
  errno = saved_errno;
}

std::string_view name_of(MPI_Op op) {
#define EXTRAE_MPI_NAMED(op) std::pair<MPI_Op, std::string_view>(op, #op)
  const std::array known{
      EXTRAE_MPI_NAMED(MPI_MAX),     EXTRAE_MPI_NAMED(MPI_MIN),    EXTRAE_MPI_NAMED(MPI_SUM),
      EXTRAE_MPI_NAMED(MPI_PROD),    EXTRAE_MPI_NAMED(MPI_LAND),   EXTRAE_MPI_NAMED(MPI_BAND),
      EXTRAE_MPI_NAMED(MPI_LOR),     EXTRAE_MPI_NAMED(MPI_BOR),    EXTRAE_MPI_NAMED(MPI_LXOR),
      EXTRAE_MPI_NAMED(MPI_BXOR),    EXTRAE_MPI_NAMED(MPI_MINLOC), EXTRAE_MPI_NAMED(MPI_MAXLOC),
      EXTRAE_MPI_NAMED(MPI_REPLACE), EXTRAE_MPI_NAMED(MPI_NO_OP)};
  for (const auto& [handle, name] : known) {
    if (handle == op) return name;
  }
  return {};
}

// An argument that means nothing on this rank may hold anything, so MPI must not be asked about it.
bool may_be_ignored(const CallInfo& info, const Arguments& arguments, std::string_view parameter) {
  const auto at = [&](Role role) { return info.positions[static_cast<size_t>(role)]; };
  const auto is_in_place = [&](Role role) {
    return at(role) != kAbsent && from_word<void*>(arguments[at(role)]) == MPI_IN_PLACE;
  };
  if (parameter == "origin_datatype") return info.kind == Kind::kUpdate;
  if (parameter == "sendtype") return info.kind == Kind::kScatter || is_in_place(Role::kSendBuffer);
  return parameter == "recvtype" && (info.kind == Kind::kGather || is_in_place(Role::kReceiveBuffer));
}

// Empty if it has none.
std::string_view name_of(std::string_view parameter, Word value, Name& name) {
  int size = 0;
  if (parameter == "op") return name_of(from_word<MPI_Op>(value));
  if (has_word(kDatatypes, parameter)) {
    auto type = from_word<MPI_Datatype>(value);
    if (type == MPI_DATATYPE_NULL) return "MPI_DATATYPE_NULL";
    if (word_of(type) != 0) PMPI_Type_get_name(type, name.data(), &size);
  } else if (has_word(kCommunicators, parameter)) {
    auto communicator = from_word<MPI_Comm>(value);
    if (communicator == MPI_COMM_NULL) return "MPI_COMM_NULL";
    if (word_of(communicator) != 0) PMPI_Comm_get_name(communicator, name.data(), &size);
  }
  return {name.data(), static_cast<size_t>(size)};
}

void add_value(Line& line, std::string_view parameter, Word value, bool may_ask, bool has_large_counts) {
  Name room;
  if (const std::string_view name = may_ask ? name_of(parameter, value, room) : ""; !name.empty()) {
    line.append({name});
  } else if (has_word(kCounts, parameter)) {
    add_number(line, has_large_counts ? from_word<int64_t>(value) : from_word<int>(value));
  } else if (has_word(kIntegers, parameter)) {
    add_number(line, from_word<int>(value));
  } else if (has_word(kLongIntegers, parameter)) {
    add_number(line, from_word<int64_t>(value));
  } else if (parameter == "argc") {
    add_number(line, value != 0 ? *from_word<int*>(value) : 0);
  } else {
    add_number(line, value, 16);
  }
}

}  // namespace

void log_call(const Invocation& invocation, int rank) {
  const CallInfo& info = all_calls[static_cast<size_t>(invocation.form.id)];
  Line line;
  for (const char letter : std::string_view(info.name)) {
    const char capital = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    line.append({{&capital, 1}});
  }
  if (rank >= 0) {
    line.append({"["});
    add_number(line, rank);
    line.append({"]"});
  }
  std::string_view parameters = info.parameters;
  if (!parameters.empty()) line.append({":"});
  for (size_t position = 0; !parameters.empty(); ++position) {
    const std::string_view parameter = platform::take_item(parameters, ' ');
    line.append({" ", parameter, " "});
    add_value(line, parameter, invocation.arguments[position],
              !may_be_ignored(info, invocation.arguments, parameter), invocation.form.has_large_counts);
  }
  print(line);
}

}  // namespace extrae::mpi
