/* What libgomp has and LLVM's runtime lacks: the routines that gfortran calls with 8-byte integers. */
#include <limits.h>
#include <stdint.h>

void omp_set_num_threads(int count);
void omp_set_dynamic(int is_on);
void omp_set_nested(int is_on);
void omp_set_max_active_levels(int count);
void omp_set_schedule(int kind, int chunk);
void omp_get_schedule(int* kind, int* chunk);
int omp_get_team_size(int level);
int omp_get_ancestor_thread_num(int level);

static int narrowed(const int64_t* value) {
  if (*value < INT_MIN) return INT_MIN;
  return *value > INT_MAX ? INT_MAX : (int)*value;
}

/* NOLINTBEGIN(misc-use-internal-linkage,readability-identifier-naming): gfortran's names */
void omp_set_num_threads_8_(const int64_t* count) { omp_set_num_threads(narrowed(count)); }
void omp_set_dynamic_8_(const int64_t* is_on) { omp_set_dynamic(*is_on != 0); }
void omp_set_nested_8_(const int64_t* is_on) { omp_set_nested(*is_on != 0); }
void omp_set_max_active_levels_8_(const int64_t* count) { omp_set_max_active_levels(narrowed(count)); }
void omp_set_schedule_8_(const int32_t* kind, const int64_t* chunk) {
  omp_set_schedule(*kind, narrowed(chunk));
}
int32_t omp_get_team_size_8_(const int64_t* level) { return omp_get_team_size(narrowed(level)); }
int32_t omp_get_ancestor_thread_num_8_(const int64_t* level) {
  return omp_get_ancestor_thread_num(narrowed(level));
}

void omp_get_schedule_8_(int32_t* kind, int64_t* chunk) {
  int narrow_chunk = 0;
  omp_get_schedule(kind, &narrow_chunk);
  *kind &= INT32_MAX; /* Fortran's kinds have no bit for `monotonic` */
  *chunk = narrow_chunk;
}
/* NOLINTEND(misc-use-internal-linkage,readability-identifier-naming) */
