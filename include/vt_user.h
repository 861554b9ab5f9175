/* VampirTrace's user API over ours, so that its users' sources compile unchanged. As there, the macros do
 * nothing unless VTRACE is defined, and VTRACE_NO_REGION and its like each switch off one family.
 */
#ifndef EXTRAE_SDK_VT_USER_H
#define EXTRAE_SDK_VT_USER_H

#define VT_COUNT_TYPE_SIGNED 1
#define VT_COUNT_TYPE_UNSIGNED 2
#define VT_COUNT_TYPE_FLOAT 3
#define VT_COUNT_TYPE_DOUBLE 4
#define VT_COUNT_DEFGROUP (-1)
#define VT_MARKER_TYPE_ERROR 1
#define VT_MARKER_TYPE_WARNING 2
#define VT_MARKER_TYPE_HINT 3
#define VT_MSG_DEFCOMM (-1)

#if defined(VTRACE) && !defined(EXTRAE_DISABLE)
#define EXTRAE_VT_
#include "extrae/detail/foreign.h"
#endif

#if defined(EXTRAE_VT_) && !defined(VTRACE_NO_REGION)
#define VT_USER_START(name) extrae_push_named_(name, __FILE__, __LINE__)
#define VT_USER_END(name) (EXTRAE_IGNORE_(name), extrae_pop_())
#define VT_USER_DEF(name, group, file, line) ((void)(group), extrae_region_at_(name, file, line))
#define VT_USER_START2(id) extrae_push_(id)
#define VT_USER_END2(id) VT_USER_END(id)
#ifdef __cplusplus
class VT_Tracer : extrae_foreign_scope_ {
 public:
  explicit VT_Tracer(const char* name, const char* file = nullptr, int line = 0)
      : extrae_foreign_scope_(name, file, line) {}
  explicit VT_Tracer(unsigned id, const char* = nullptr, int = 0) : extrae_foreign_scope_(id) {}
};
#define VT_TRACER(name_or_id) const VT_Tracer EXTRAE_UNIQUE_(vt_tracer_)(name_or_id, __FILE__, __LINE__);
#endif
#else
#define VT_USER_START(name)
#define VT_USER_END(name)
#define VT_USER_DEF(name, group, file, line) 0
#define VT_USER_START2(id)
#define VT_USER_END2(id)
#define VT_TRACER(name_or_id)
#endif

#if defined(EXTRAE_VT_) && !defined(VTRACE_NO_CONTROL)
#define VT_ON() Extrae_restart()
#define VT_OFF() Extrae_shutdown()
#define VT_IS_ON() Extrae_is_recording()
#define VT_BUFFER_FLUSH() Extrae_flush()
#define VT_UPDATE_COUNTER() Extrae_counters()
#define VT_TIMESYNC() ((void)0)
#define VT_SET_REWIND_MARK() ((void)0)
#define VT_REWIND() Extrae_get_interface()->refuse("VT_REWIND has no counterpart, so nothing is dropped", 0)
#else
#define VT_ON()
#define VT_OFF()
#define VT_IS_ON() 1
#define VT_BUFFER_FLUSH()
#define VT_UPDATE_COUNTER()
#define VT_TIMESYNC()
#define VT_SET_REWIND_MARK()
#define VT_REWIND()
#endif

#if defined(EXTRAE_VT_) && !defined(VTRACE_NO_COUNT)
#define VT_COUNT_GROUP_DEF(name) extrae_number_of_name_(name)
#define VT_COUNT_DEF(name, unit, type, group) ((void)(type), (void)(group), Extrae_define_counter(name, unit))
#define VT_COUNT_SIGNED_VAL(id, value) extrae_signed_event_(id, value)
#define VT_COUNT_UNSIGNED_VAL(id, value) Extrae_event(id, value)
#define VT_COUNT_FLOAT_VAL(id, value) Extrae_real_event(id, value)
#define VT_COUNT_DOUBLE_VAL(id, value) Extrae_real_event(id, value)
#else
#define VT_COUNT_GROUP_DEF(name) 0
#define VT_COUNT_DEF(name, unit, type, group) 0
#define VT_COUNT_SIGNED_VAL(id, value)
#define VT_COUNT_UNSIGNED_VAL(id, value)
#define VT_COUNT_FLOAT_VAL(id, value)
#define VT_COUNT_DOUBLE_VAL(id, value)
#endif

#if defined(EXTRAE_VT_) && !defined(VTRACE_NO_MARKER)
#define VT_MARKER_DEF(name, type) ((void)(type), Extrae_define_type(name))
#define VT_MARKER(id, text) Extrae_text_event(id, text)
#else
#define VT_MARKER_DEF(name, type) 0
#define VT_MARKER(id, text)
#endif

#if defined(EXTRAE_VT_) && !defined(VTRACE_NO_COMMENT)
#define VT_COMMENT_DEF(text) Extrae_text_event(Extrae_define_type("Trace comment"), text)
#define VT_COMMENT(text) Extrae_mark(text)
#else
#define VT_COMMENT_DEF(text)
#define VT_COMMENT(text)
#endif

#if defined(EXTRAE_VT_) && !defined(VTRACE_NO_MSG)
/* The communicator becomes the message's id. Masking makes the default one the same as an int and as an
 * unsigned. */
#define VT_MSG_COMM_DEF(name) extrae_number_of_name_(name)
#define VT_MSG_SEND(comm, tag, bytes) Extrae_send(EXTRAE_COMM_PARTNER_ANY, tag, bytes, (comm) & 0xFFFFFFFFLL)
#define VT_MSG_RECV(comm, tag, bytes) \
  Extrae_receive(EXTRAE_COMM_PARTNER_ANY, tag, bytes, (comm) & 0xFFFFFFFFLL)
#else
#define VT_MSG_COMM_DEF(name) 0
#define VT_MSG_SEND(comm, tag, bytes)
#define VT_MSG_RECV(comm, tag, bytes)
#endif

#define VT_COMM_WORLD VT_MSG_DEFCOMM
#define VT_COMM_DEF(name) VT_MSG_COMM_DEF(name)
#define VT_SEND(comm, tag, bytes) VT_MSG_SEND(comm, tag, bytes)
#define VT_RECV(comm, tag, bytes) VT_MSG_RECV(comm, tag, bytes)

#endif
