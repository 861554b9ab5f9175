// The modules that a setting can ask for, but that only the loader can bring into a process.
#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "shared/config/setting_table.h"

namespace extrae::config {

struct PreloadedModule {
  std::string_view name;
  std::string_view setting;  // the switch that asks for it
  // It is missed only in a process that has a library whose name starts so. Empty stands for any.
  std::string_view libraries{};
};

inline constexpr auto kPreloadedModules = std::to_array<PreloadedModule>({
    {"io", "io"},
    {"heap", "heap"},
    {"pthread", "pthread_locks"},
    {"openmp", "disable_omp", "libgomp|libomp.|libomp-|libiomp"},
    {"mpi", "disable_mpi", "libmpi.|libmpich."},
});

// A bit for each row above.
using ModuleSet = std::bitset<kPreloadedModules.size()>;

// Those that are not loaded, though they would have something to record. It takes the loader's lock.
ModuleSet find_absent_modules();

}  // namespace extrae::config
