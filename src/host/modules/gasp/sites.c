/* GASP gives a source line as text, and a trace wants an address. The address of the line's entry in this
 * table serves: it is unique, and no code has it. */
#include <pthread.h>
#include <stdio.h>

#include "adapter.h"

enum { SLOT_BITS = 15, SLOTS = 1 << SLOT_BITS, MOST_SITES = SLOTS / 4 * 3 };

/* `file` is stored last with release, and loaded first with acquire. */
typedef struct {
  const char* file;
  const char* function;
  const char* what; /* null for the line of a call */
  int line;
  extrae_region_t region;
} site_t;

static site_t sites[SLOTS];
static int site_count; /* relaxed; it changes under the mutex */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Its own slot, or else the free one where it belongs. */
static site_t* probe(place_t place, const char* what, int* is_found) {
  const uint64_t key = (uintptr_t)place.file + ((uint64_t)place.line << 32);
  for (uint64_t index = key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SLOT_BITS);; ++index) {
    site_t* site = &sites[index % SLOTS];
    const char* file = __atomic_load_n(&site->file, __ATOMIC_ACQUIRE);
    *is_found = file == place.file && site->line == place.line && site->function == place.function &&
                site->what == what;
    if (*is_found || file == NULL) return site;
  }
}

static void define(site_t* site, place_t place, const char* what) {
  site->function = place.function;
  site->what = what;
  site->line = place.line;
  if (what == NULL) {
    Extrae_register_function_address(site, place.function != NULL ? place.function : "(unknown)", place.file,
                                     (unsigned)place.line);
  } else {
    char name[1024];
    snprintf(name, sizeof name, "%s at %s:%d", what, place.file, place.line);
    site->region = Extrae_define_region(name, place.file, (unsigned)place.line);
  }
  __atomic_store_n(&site->file, place.file, __ATOMIC_RELEASE);
}

static const site_t* site_at(place_t place, const char* what) {
  if (place.file == NULL) return NULL;
  int is_found = 0;
  site_t* site = probe(place, what, &is_found);
  if (is_found) return site;
  if (__atomic_load_n(&site_count, __ATOMIC_RELAXED) > MOST_SITES) return NULL;

  pthread_mutex_lock(&mutex);
  site = probe(place, what, &is_found);
  if (!is_found && __atomic_add_fetch(&site_count, 1, __ATOMIC_RELAXED) <= MOST_SITES) {
    define(site, place, what);
  } else if (!is_found) {
    site = NULL;
    Extrae_get_interface()->warn("there is room for 24576 UPC source lines; events at others have no line");
  }
  pthread_mutex_unlock(&mutex);
  return site;
}

uint64_t extrae_gasp_site_address(place_t place) { return (uintptr_t)site_at(place, NULL); }

extrae_region_t extrae_gasp_site_region(place_t place, const char* what) {
  const site_t* site = site_at(place, what);
  return site != NULL ? site->region : 0;
}
