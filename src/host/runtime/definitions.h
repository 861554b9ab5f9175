// Names and labels: what a program says about its records. All of it works while tracing is off or paused.
// Texts are cut at format::kMaxTextSize, with a warning.
#pragma once

#include <cstdint>
#include <string_view>

#include "host/runtime/process.h"
#include "shared/format/named_types.h"
#include "shared/format/payloads.h"

namespace extrae::runtime {

// Signal-safe.
std::string_view within_limit(std::string_view text);

// `fields` is the struct that format/payloads.h has for the tag.
void define(const LockedProcess& process, format::Tag tag, std::span<const std::byte> fields,
            platform::TextParts texts);
// Returns its number, which is the preferred one unless another type has that. `type.type` is not read.
uint32_t define_named_type(const LockedProcess& process, format::NamedType type, std::string_view name,
                           std::string_view unit = {});

// Defining the track again does not take this name back.
void rename_track(const LockedProcess& process, uint64_t track, std::string_view name);

// These take the process lock only for what is new. The group of a region of type 0 is its category.
uint32_t define_region(format::Region region, std::string_view name, std::string_view file,
                       std::string_view group = {});
// The region of a thread's work for the spans of that region.
uint32_t define_work_region(uint32_t span_region);
uint32_t define_key(std::string_view name);
uint32_t define_category_number(std::string_view name);

// The last name wins, and a name given while tracing goes into the open recording alone.
void define_row_name(const LockedProcess& process, uint32_t row, std::string_view name);
// The stream is of the open recording.
void define_thread_name(const LockedProcess& process, Stream& stream, std::string_view name);

}  // namespace extrae::runtime
