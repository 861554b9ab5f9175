// The C++17 API: the macros that macros.h lists, and classes for what macros cannot say.
//
//   void solve() {
//     EXTRAE_FUNCTION();
//     for (...) { EXTRAE_SCOPE("step", "cycle", n); EXTRAE_COUNTER("residual", step()); }
//   }
//
// Nothing throws, and everything may be used from any thread and from static constructors. With
// -DEXTRAE_DISABLE it all leaves no code and needs no library; files may differ in that.
#ifndef EXTRAE_SDK_EXTRAE_HPP
#define EXTRAE_SDK_EXTRAE_HPP

#include "attributes.hpp"
#include "detail/macros.hpp"
#include "events.hpp"
#include "regions.hpp"
#include "session.hpp"
#include "span.hpp"
#include "tracks.hpp"

#endif
