// A trace's tasks narrowed to the chosen ones, with everything that refers to them renumbered.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/analyse/filter/choice.h"
#include "offline/model/trace.h"

namespace extrae::filter {

inline constexpr uint32_t kDropped = UINT32_MAX;

// The new index for each old one, or kDropped.
struct Renumbering {
  std::vector<uint32_t> tasks;
  std::vector<uint32_t> threads;
  std::vector<uint32_t> communicators;  // of Header::mpi
};

// Gives the entries that are not kDropped the numbers from 0.
void count_up(std::vector<uint32_t>& numbers);

// Changes the header's topology and MPI. No ranges choose all. Throws Refusal for a task that it lacks.
Renumbering select_tasks(std::span<const Range> chosen, model::Header& header);

}  // namespace extrae::filter
