// The names under which the module exports a row of the table of calls.
//
// EXTRAE_MPI_SYMBOLS calls EXTRAE_MPI_SYMBOL(symbol, call, binding, has large counts) for each name, and
// whoever uses it defines that macro.
#pragma once

#include "shared/format/mpi_calls.h"

#define EXTRAE_MPI_SYMBOLS(name, fortran_name, forms, ...) EXTRAE_MPI_SYMBOLS_##forms(name, fortran_name)

#define EXTRAE_MPI_SYMBOLS_PLAIN(name, fortran_name)                     \
  EXTRAE_MPI_SYMBOL(MPI_##name, k##name, kC, false)                      \
  EXTRAE_MPI_SYMBOL(PMPI_##name, k##name, kProfiling, false)             \
  EXTRAE_MPI_SYMBOL(mpi_##fortran_name##_, k##name, kFortran, false)     \
  EXTRAE_MPI_SYMBOL(mpi_##fortran_name##_f08_, k##name, kFortran, false) \
  EXTRAE_MPI_SYMBOL(mpi_##fortran_name##_f08ts_, k##name, kFortran, false)

#define EXTRAE_MPI_SYMBOLS_LARGE(name, fortran_name)            \
  EXTRAE_MPI_SYMBOLS_PLAIN(name, fortran_name)                  \
  EXTRAE_MPI_SYMBOL(MPI_##name##_c, k##name, kC, true)          \
  EXTRAE_MPI_SYMBOL(PMPI_##name##_c, k##name, kProfiling, true) \
  EXTRAE_MPI_SYMBOL(mpi_##fortran_name##_f08ts_large_, k##name, kFortran, true)

#define EXTRAE_MPI_EXTENSION_SYMBOLS(name, fortran_name)              \
  EXTRAE_MPI_SYMBOL(MPIX_##name, k##name, kC, false)                  \
  EXTRAE_MPI_SYMBOL(PMPIX_##name, k##name, kProfiling, false)         \
  EXTRAE_MPI_SYMBOL(mpix_##fortran_name##_, k##name, kFortran, false) \
  EXTRAE_MPI_SYMBOL(mpix_##fortran_name##_f08_, k##name, kFortran, false)

#define EXTRAE_MPI_SYMBOLS_MPIX(name, fortran_name) \
  EXTRAE_MPI_SYMBOLS_PLAIN(name, fortran_name) EXTRAE_MPI_EXTENSION_SYMBOLS(name, fortran_name)
#define EXTRAE_MPI_SYMBOLS_LARGE_MPIX(name, fortran_name) \
  EXTRAE_MPI_SYMBOLS_LARGE(name, fortran_name) EXTRAE_MPI_EXTENSION_SYMBOLS(name, fortran_name)
