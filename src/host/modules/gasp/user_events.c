/* The program's own events: regions if they start and end, and marks if they are atomic. */
#include <gasp.h>
#include <gasp_upc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

#if defined(GASP_UPC_USEREVT_START) && defined(GASP_UPC_USEREVT_END)
static const unsigned first_tag = GASP_UPC_USEREVT_START;
static const unsigned spare_tag = GASP_UPC_USEREVT_END;
#else
static const unsigned first_tag = 1000000;
static const unsigned spare_tag = 1000999;
#endif

/* All that there is no room for. */
static const user_event_t spare_event = {"(too many events)", "", 0};

static char* copy_of(const char* text) {
  const size_t size = strlen(text) + 1;
  char* copy = malloc(size);
  return copy != NULL ? memcpy(copy, text, size) : NULL;
}

static int add_user_event(gasp_context_t context, const char* name, const char* description) {
  const unsigned count = context->user_event_count;
  if (count == spare_tag - first_tag) return 0;
  user_event_t* events = realloc(context->user_events, (count + 1) * sizeof *events);
  if (events == NULL) return 0;
  context->user_events = events;
  const user_event_t event = {copy_of(name), copy_of(description), extrae_gasp_count_arguments(description)};
  if (event.name == NULL || event.description == NULL) {
    free(event.name);
    free(event.description);
    return 0;
  }
  events[context->user_event_count++] = event;
  if (event.argument_count < 0 && Extrae_is_recording()) {
    char problem[256];
    snprintf(problem, sizeof problem,
             "the description of the UPC event '%.100s' is not a plain printf format, so no argument is read",
             name);
    context->runtime->warn(problem);
  }
  return 1;
}

unsigned gasp_create_event(gasp_context_t context, const char* name, const char* description) {
  if (context == NULL) return spare_tag;
  const unsigned count = context->user_event_count;
  char numbered[32];
  snprintf(numbered, sizeof numbered, "User event %u", count + 1);
  if (name == NULL || *name == '\0') name = numbered;
  if (description == NULL) description = "";
  for (unsigned index = 0; index < count; ++index) {
    const user_event_t* event = &context->user_events[index];
    if (strcmp(event->name, name) == 0 && strcmp(event->description, description) == 0)
      return first_tag + index;
  }
  if (add_user_event(context, name, description)) return first_tag + count;
  if (Extrae_is_recording())
    context->runtime->warn("there is no tag left for UPC events; later ones share one name");
  return spare_tag;
}

const user_event_t* extrae_gasp_find_user_event(gasp_context_t context, unsigned tag) {
  if (tag == spare_tag) return &spare_event;
  return tag - first_tag < context->user_event_count ? &context->user_events[tag - first_tag] : NULL;
}

void extrae_gasp_mark_user_event(const user_event_t* event, place_t place, va_list* arguments) {
  char formatted[1024];
  const char* details = event->description;
  if (event->argument_count >= 0) {
    extrae_gasp_format(formatted, sizeof formatted, event->description, arguments);
    details = formatted;
  }
  char where[512] = "";
  if (place.file != NULL) snprintf(where, sizeof where, " (%.480s:%d)", place.file, place.line);
  char text[2048];
  snprintf(text, sizeof text, "%.500s%s%.1023s%s", event->name, *details != '\0' ? ": " : "", details, where);
  Extrae_mark(text);
}
