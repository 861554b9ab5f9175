// The exported functions. Arguments are all integers or pointers, so each passes on a number of words.
#include "host/modules/openmp/gomp/routing.h"

namespace extrae::modules::gomp {
namespace {

using Word = uintptr_t;
template <Route Where>
using Result = std::conditional_t<Where == Route::kTimer, double, Word>;

template <Route Where, typename... Words>
[[gnu::always_inline]] inline Result<Where> forward(Entry entry, Words... words) {
  const std::array<Word, 1 + sizeof...(words)> arguments{words...};
  return reinterpret_cast<Result<Where> (*)(Words...)>(target_of(entry.index(), arguments[0]))(words...);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type, or nothing
#define EXTRAE_WORDS_0(T)
#define EXTRAE_WORDS_6(T) T a, T b, T c, T d, T e, T f
#define EXTRAE_WORDS_7(T) EXTRAE_WORDS_6(T), T g
#define EXTRAE_WORDS_8(T) EXTRAE_WORDS_7(T), T h
#define EXTRAE_WORDS_10(T) EXTRAE_WORDS_8(T), T i, T j
#define EXTRAE_WORDS_11(T) EXTRAE_WORDS_10(T), T k
#define EXTRAE_WORDS_24(T) EXTRAE_WORDS_11(T), T l, T m, T n, T o, T p, T q, T r, T s, T t, T u, T v, T w, T x
// NOLINTEND(bugprone-macro-parentheses)

// A tail call would store 24 words back into a frame that may have passed fewer.
#define EXTRAE_FORWARD(name, route, words, ...)                                     \
  const auto result = forward<Route::k##route>(#name __VA_OPT__(, ) __VA_ARGS__);   \
  if constexpr ((words) == 24) std::atomic_signal_fence(std::memory_order_seq_cst); \
  return result;

#define EXTRAE_GOMP_ENTRY(name, route, words)                                                          \
  extern "C" [[gnu::visibility("default")]] Result<Route::k##route> name(EXTRAE_WORDS_##words(Word)) { \
    EXTRAE_FORWARD(name, route, words, EXTRAE_WORDS_##words())                                         \
  }
#include "entry_points.inc"

}  // namespace extrae::modules::gomp
