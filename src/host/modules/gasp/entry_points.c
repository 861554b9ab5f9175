/* The functions that a UPC runtime calls. They pair each end with its start, whether or not that was
 * recorded, so recording may be switched at any moment. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "adapter.h"

enum { TRACING_DISABLED_STATE = 14 };

static __thread struct _gasp_context_S this_thread;

static int is_recording(gasp_context_t context) {
  return context->control != 0 && __atomic_load_n(Extrae_gate, __ATOMIC_RELAXED) != EXTRAE_GATE_CLOSED;
}

static frame_t* push_frame(gasp_context_t context, unsigned tag, call_t call) {
  if (context->depth == context->frame_room) {
    const size_t room = 2 * context->frame_room + 16;
    frame_t* frames = realloc(context->frames, room * sizeof *frames);
    if (frames == NULL) {
      context->runtime->refuse("there is no memory for UPC events; they are dropped and counted", 1);
      return NULL;
    }
    context->frames = frames;
    context->frame_room = room;
  }
  frame_t* frame = &context->frames[context->depth++];
  *frame = (frame_t){.tag = tag, .call = call, .function = context->depth > 1 ? frame[-1].function : NULL};
  return frame;
}

/* With any that began inside it, such as a loop that a function returned from. */
static void close_frames(gasp_context_t context, size_t first, va_list* arguments) {
  while (context->depth > first) {
    const frame_t* frame = &context->frames[--context->depth];
    if (frame->region == 0) continue;
    if (frame->call != CALL_NONE) {
      extrae_gasp_end_call(context, frame, context->depth == first ? arguments : NULL);
    } else {
      Extrae_leave(frame->region);
    }
  }
}

static void enter(frame_t* frame, extrae_region_t region) {
  if (region != 0 && Extrae_enter(region)) frame->region = region;
}

static void begin(gasp_context_t context, unsigned tag, event_t event, place_t place, va_list* arguments) {
  /* A runtime may build one call from others, whose traffic would then count twice. */
  const int is_in_call = context->depth > 0 && context->frames[context->depth - 1].call != CALL_NONE;
  frame_t* frame = push_frame(context, tag, event.call);
  if (frame == NULL) return;
  if (event.kind == EVENT_FUNCTION) frame->function = va_arg(*arguments, const char*);
  place.function = frame->function;
  if (!is_recording(context)) return;

  if (event.call != CALL_NONE) {
    if (!is_in_call) extrae_gasp_begin_call(context, event, place, arguments, frame);
  } else if (event.kind == EVENT_FUNCTION && place.function != NULL) {
    enter(frame, Extrae_define_region(place.function, place.file, (unsigned)place.line));
  } else if (event.kind != EVENT_UNKNOWN) {
    const char* what = event.kind == EVENT_FORALL ? "upc_forall" : "function";
    const extrae_region_t region = extrae_gasp_site_region(place, what);
    enter(frame, region != 0 ? region : Extrae_define_region(what, NULL, 0));
  } else {
    const user_event_t* user_event = extrae_gasp_find_user_event(context, tag);
    enter(frame, Extrae_define_region(user_event->name, place.file, (unsigned)place.line));
    if (frame->region != 0 && user_event->argument_count > 0)
      extrae_gasp_mark_user_event(user_event, place, arguments);
  }
}

static void end(gasp_context_t context, unsigned tag, va_list* arguments) {
  size_t above = context->depth;
  while (above > 0 && context->frames[above - 1].tag != tag) --above;
  if (above > 0) {
    close_frames(context, above - 1, arguments);
  } else if (is_recording(context)) {
    context->runtime->warn("a UPC event ended that had not started, or had ended with one around it");
  }
}

static void record(gasp_context_t context, unsigned tag, event_t event, gasp_evttype_t type, place_t place,
                   va_list* arguments) {
  if (event.kind == EVENT_BACKGROUND) {
    if (type == GASP_START) return;
    type = GASP_ATOMIC;
  }
  if (event.kind == EVENT_UNKNOWN) {
    const user_event_t* user_event = extrae_gasp_find_user_event(context, tag);
    if (user_event == NULL) {
      char problem[80];
      snprintf(problem, sizeof problem, "UPC events with the unknown tag %u are not recorded", tag);
      if (is_recording(context)) context->runtime->warn(problem);
      return;
    }
    if (type == GASP_ATOMIC) {
      if (is_recording(context)) extrae_gasp_mark_user_event(user_event, place, arguments);
      return;
    }
  }
  if (type != GASP_END) begin(context, tag, event, place, arguments);
  if (type != GASP_START) end(context, tag, type == GASP_END ? arguments : NULL);
}

static void notify(gasp_context_t context, unsigned tag, gasp_evttype_t type, const char* file, int line,
                   va_list* arguments) {
  if (context == NULL || context->is_busy) return;
  const int saved_errno = errno;
  const event_t event = extrae_gasp_event_of(tag);
  context->is_busy = 1;
  record(context, tag, event, type, (place_t){file, NULL, line}, arguments);
  if (type != GASP_START && (event.call == CALL_EXIT || event.call == CALL_GLOBAL_EXIT)) {
    close_frames(context, 0, NULL);
    (event.call == CALL_EXIT ? extrae_gasp_end_job : extrae_gasp_end_alone)(context);
  } else {
    context->is_busy = 0;
  }
  errno = saved_errno;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): GASP declares it so */
gasp_context_t gasp_init(gasp_model_t model, int* argc, char*** argv) {
  (void)argc;
  (void)argv;
  const extrae_interface_t* runtime = Extrae_get_interface();
  if (model != GASP_MODEL_UPC) {
    runtime->warn("the GASP adapter records only UPC, so the events of another model are left out");
    return NULL;
  }
  gasp_context_t context = &this_thread;
  if (context->runtime != NULL) return context;
  const int saved_errno = errno;
  *context = (struct _gasp_context_S){.runtime = runtime, .control = 1, .is_busy = 1};
  extrae_gasp_join_job(context);
  context->is_busy = 0;
  errno = saved_errno;
  return context;
}

void gasp_event_notify(gasp_context_t context, unsigned tag, gasp_evttype_t type, const char* file, int line,
                       int column, ...) {
  va_list arguments;
  va_start(arguments, column);
  notify(context, tag, type, file, line, &arguments);
  va_end(arguments);
}

void gasp_event_notifyVA(gasp_context_t context, unsigned tag, gasp_evttype_t type, const char* file,
                         int line, int column, va_list arguments) {
  (void)column;
  va_list copy;
  va_copy(copy, arguments);
  notify(context, tag, type, file, line, &copy);
  va_end(copy);
}

int gasp_control(gasp_context_t context, int on) {
  if (context == NULL) return 0;
  const int before = context->control;
  context->control = on;
  if (before != 0 && on == 0) context->runtime->push_state(TRACING_DISABLED_STATE);
  if (before == 0 && on != 0) context->runtime->pop_state();
  return before;
}
