// What the report knows about event types and states by their numbers, since a .prv does not say it.
#pragma once

#include <cstdint>

#include "offline/model/presentation.h"
#include "offline/model/trace.h"
#include "shared/format/type_ranges.h"

namespace extrae::report {

// It is one of Extrae's or ours, as opposed to one that the program chose.
bool is_reserved(uint32_t type);
bool is_openmp(uint32_t type);
bool is_bookkeeping(const model::Header& header, uint32_t type);
// Something says whether its values are quantities or names.
bool is_described(const model::Header& header, uint32_t type);

// The type whose slices its values are figures of, or 0.
uint32_t described_type(const model::Header& header, uint32_t type);

// Slices, but not the tracer's bookkeeping, nor those that only say more about another slice.
bool holds_regions(const model::Header& header, const analysis::Presentation& presentation, uint32_t type);

// "file:line" from a label in any of the forms that Extrae has had. Other labels stay as they are.
std::string place_in(const std::string& label);

}  // namespace extrae::report
