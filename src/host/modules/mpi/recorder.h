// What the entry points, which know no MPI, share with a recorder, which is built for one.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "shared/format/mpi_calls.h"

namespace extrae::mpi {

enum class CallId : uint8_t {
#define EXTRAE_MPI_ID(name, ...) k##name,
  EXTRAE_MPI_CALLS(EXTRAE_MPI_ID)
#undef EXTRAE_MPI_ID
      kNone
};

// Every argument of these calls is an integer or a pointer, and on 64-bit Linux takes one register or stack
// slot. So one signature, with as many words as the longest call has, fits every call of every MPI.
using Word = uintptr_t;
using Arguments = std::array<Word, 14>;
using Function = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

enum class Binding : uint8_t {
  kC,           // also a PMPI_ name, if another tool has taken the MPI_ name and so calls this one
  kProfiling,   // a PMPI_ name
  kBesideTool,  // a PMPI_ name, while another tool has taken other names
  kFortran,
};

// What the name that was called says about the call.
struct Form {
  CallId id;
  Binding binding;
  bool has_large_counts;
  uint8_t padding = 0;  // makes it one word to copy
};

struct Invocation {
  Arguments arguments;
  Function real;
  const void* call_site;
  Form form;
};

inline int forward(const Invocation& invocation) { return std::apply(invocation.real, invocation.arguments); }

using Recorder = int (*)(Invocation& invocation);
inline constexpr const char* kRecorderSymbol = "extrae_mpi_record";

}  // namespace extrae::mpi
