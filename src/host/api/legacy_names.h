// Gives a function that is defined in the same file its four older names.
#pragma once

#include "extrae/legacy.h"

#define EXTRAE_DEFINE_TWIN(twin, name) \
  extern "C"                           \
      [[gnu::alias("Extrae_" #name)]] decltype(Extrae_##name) twin;  // NOLINT(bugprone-macro-parentheses)
#define EXTRAE_DEFINE_LEGACY(name) EXTRAE_FOR_LEGACY_PREFIXES(EXTRAE_DEFINE_TWIN, name)
