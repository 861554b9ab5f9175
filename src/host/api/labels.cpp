// The calls that name things.
#include <string_view>

#include "host/api/legacy_names.h"
#include "host/runtime/controls.h"
#include "host/runtime/definitions.h"
#include "host/runtime/gate.h"
#include "host/runtime/loaded_code.h"
#include "shared/format/checksum.h"

namespace {

namespace format = extrae::format;
namespace runtime = extrae::runtime;
using format::bytes_of;
using format::Tag;
using runtime::LockedProcess;

// The rest of a definition is still worth having.
std::string_view or_empty(const char* text, std::string_view problem) {
  if (text != nullptr) return text;
  runtime::refuse(problem, 1);
  return {};
}

// `kind` keeps a counter apart from an event type of the same name.
extrae_type_t define_by_name(const char* name, uint64_t kind, std::string_view unit) {
  const std::string_view text = or_empty(name, "an event type or counter was given null for its name");
  const uint64_t key = format::hash(text, kind);
  const auto preferred = static_cast<uint32_t>(format::kFirstNamedType + key % format::kNamedTypeCount);
  return runtime::define_named_type(LockedProcess(), {key, 0, preferred}, text, unit);
}

}  // namespace

extern "C" {

void Extrae_define_event_type(const extrae_type_t* type, const char* name, const unsigned* count,
                              const extrae_value_t* values, const char* const* labels) {
  if (type == nullptr) {
    runtime::refuse("Extrae_define_event_type was given a null type; such calls are dropped and counted", 1);
    return;
  }
  const unsigned wanted = count != nullptr ? *count : 0;
  unsigned missing = name != nullptr ? 0 : 1;
  {
    const LockedProcess process;
    if (name != nullptr)
      runtime::define(process, Tag::kTypeLabel, bytes_of(format::TypeLabel{*type}), {name});
    if (values == nullptr || labels == nullptr) {
      missing += wanted;
    } else {
      for (unsigned index = 0; index < wanted; ++index) {
        if (labels[index] == nullptr) {
          ++missing;
        } else {
          runtime::define(process, Tag::kValueLabel, bytes_of(format::ValueLabel{values[index], *type, 0}),
                          {labels[index]});
        }
      }
    }
  }
  if (missing > 0) {
    runtime::refuse("an event type was defined with a null name, label or array; those stay unlabelled",
                    missing);
  }
}

extrae_type_t Extrae_define_type(const char* name) { return define_by_name(name, 0, ""); }

void Extrae_define_value(extrae_type_t type, extrae_value_t value, const char* label) {
  const std::string_view text = or_empty(label, "a value was given null for its label");
  runtime::define(LockedProcess(), Tag::kValueLabel, bytes_of(format::ValueLabel{value, type, 0}), {text});
}

extrae_type_t Extrae_define_counter(const char* name, const char* unit) {
  const std::string_view unit_text = unit != nullptr ? unit : "";
  const extrae_type_t type = define_by_name(name, 1, unit_text);
  runtime::define(LockedProcess(), Tag::kMetric, bytes_of(format::Metric{type, 0}), {unit_text});
  return type;
}

extrae_region_t Extrae_define_region(const char* name, const char* file, unsigned line) {
  return Extrae_define_region_in(nullptr, name, file, line);
}

extrae_region_t Extrae_define_region_in(const char* category, const char* name, const char* file,
                                        unsigned line) {
  return runtime::define_region({0, line, 0, 0, 0}, or_empty(name, "a region was given null for its name"),
                                file != nullptr ? file : "", category != nullptr ? category : "");
}

extrae_key_t Extrae_define_key(const char* name) {
  return runtime::define_key(or_empty(name, "an attribute was given null for its key"));
}

const uint32_t* Extrae_category_gate(const char* category) {
  return &runtime::fork_wiped
              .category_gates[runtime::define_category_number(category != nullptr ? category : "")];
}

extrae_track_t Extrae_define_track(const char* name) {
  const std::string_view text = or_empty(name, "a track was given null for its name");
  const extrae_track_t track = format::hash(text) >> 1 | 1;  // neither a fiber's nor 0
  runtime::define(LockedProcess(), Tag::kTrack, bytes_of(format::Track{track, 0}), {text});
  return track;
}

void Extrae_name_track(extrae_track_t track, const char* name) {
  const std::string_view text = or_empty(name, "a track was given null for its name");
  runtime::rename_track(LockedProcess(), track, text);
}

void Extrae_register_stacked_type(extrae_type_t type) {
  LockedProcess()->define(Tag::kStackedType, type, {});
}

void Extrae_register_codelocation_type(extrae_type_t function_type, extrae_type_t line_type,
                                       const char* function_label, const char* line_label) {
  constexpr std::string_view kProblem = "a code location type was registered with a null label; it has none";
  const std::string_view function_name = or_empty(function_label, kProblem);
  const std::string_view line_name = or_empty(line_label, kProblem);
  runtime::define(LockedProcess(), Tag::kLocationTypes,
                  bytes_of(format::LocationTypes{function_type, line_type}), {function_name, line_name});
  runtime::expect_addresses_in_events(reinterpret_cast<uintptr_t>(__builtin_return_address(0)));
}

void Extrae_register_function_address(const void* address, const char* function, const char* module,
                                      unsigned line) {
  constexpr std::string_view kProblem =
      "a function address was registered with a null name or file; it has none";
  const std::string_view name = or_empty(function, kProblem);
  const std::string_view file = or_empty(module, kProblem);
  const format::FunctionAddress fields{reinterpret_cast<uintptr_t>(address), line, 0};
  runtime::define(LockedProcess(), Tag::kFunctionAddress, bytes_of(fields), {name, file});
}

void Extrae_set_thread_name(unsigned thread, const char* name) {
  const std::string_view text = or_empty(name, "Extrae_set_thread_name was given null; the row has no name");
  runtime::define_row_name(LockedProcess(), thread, text);
}

}  // extern "C"

// clang-format off
EXTRAE_DEFINE_LEGACY(define_event_type)
EXTRAE_DEFINE_LEGACY(register_stacked_type)
EXTRAE_DEFINE_LEGACY(register_codelocation_type)
EXTRAE_DEFINE_LEGACY(register_function_address)
// clang-format on
