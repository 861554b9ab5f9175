/* Uses every macro of ours, of VampirTrace and of Score-P. It is compiled as C and as C++, twice for one
 * program, with NAME as its function's name. It returns how many arguments were evaluated. */
#include <extrae/macros.h>
#include <scorep/SCOREP_User.h>
#include <vt_user.h>

/* NOLINTBEGIN(readability-function-cognitive-complexity) */
static int ours(const char* text, float half) {
  int evaluated = 0;
  EXTRAE_FUNCTION();
  {
    EXTRAE_SCOPE("scope");
    EXTRAE_SCOPE_DYNAMIC(text);
  }
  EXTRAE_BEGIN(pair, "pair");
  EXTRAE_END(pair);
  EXTRAE_COUNTER("whole", -++evaluated);
  EXTRAE_COUNTER("real", half);
  EXTRAE_MARK(text);
  EXTRAE_EVENT(1000, 7);
  EXTRAE_SEND(EXTRAE_COMM_PARTNER_MYSELF, 1, 10, 0);
  EXTRAE_RECEIVE(EXTRAE_COMM_PARTNER_MYSELF, 1, 10, 0);
  return evaluated;
}

static void vampirtrace(void) {
  const unsigned region = VT_USER_DEF("vt defined", "group", __FILE__, __LINE__);
  const unsigned counter = VT_COUNT_DEF("vt counter", "#", VT_COUNT_TYPE_DOUBLE, VT_COUNT_DEFGROUP);
  const unsigned marker = VT_MARKER_DEF("vt marker", VT_MARKER_TYPE_ERROR);
  const unsigned other = VT_COMM_DEF("other");
  const unsigned group = VT_COUNT_GROUP_DEF("group");
  (void)region, (void)counter, (void)marker, (void)other, (void)group;
  VT_USER_START("vt named");
  VT_USER_START2(region);
  VT_USER_END2(region);
  VT_USER_END("vt named");
  VT_COUNT_SIGNED_VAL(counter, -1);
  VT_COUNT_UNSIGNED_VAL(counter, 2);
  VT_COUNT_FLOAT_VAL(counter, 0.25F);
  VT_COUNT_DOUBLE_VAL(counter, 0.125);
  VT_MARKER(marker, "marked");
  VT_COMMENT_DEF("whole trace");
  VT_COMMENT("timed");
  VT_SEND(VT_COMM_WORLD, 2, 20);
  VT_SEND(other, 2, 30);
  VT_RECV(other, 2, 30);
  VT_RECV(VT_MSG_DEFCOMM, 2, 20);
  VT_USER_START2(region);
  VT_OFF();
  VT_USER_END("vt defined");
  VT_USER_START("unseen");
  if (!VT_IS_ON()) {
    VT_ON();
  }
  VT_USER_END("unseen");
  VT_BUFFER_FLUSH();
  VT_TIMESYNC();
  VT_UPDATE_COUNTER();
  VT_SET_REWIND_MARK();
}

static void scorep(void) {
  SCOREP_USER_REGION_DEFINE(region)
  SCOREP_USER_METRIC_LOCAL(metric)
  SCOREP_USER_FUNC_BEGIN();
  SCOREP_USER_REGION_INIT(region, "scorep defined",
                          SCOREP_USER_REGION_TYPE_PHASE | SCOREP_USER_REGION_TYPE_LOOP)
  SCOREP_USER_REGION_ENTER(region)
  SCOREP_USER_REGION_END(region);
  SCOREP_USER_REGION_BY_NAME_BEGIN("scorep named", SCOREP_USER_REGION_TYPE_COMMON)
  SCOREP_USER_REGION_BY_NAME_END("scorep named")
  SCOREP_USER_METRIC_INIT(metric, "scorep metric", "s", SCOREP_USER_METRIC_TYPE_INT64,
                          SCOREP_USER_METRIC_CONTEXT_CALLPATH)
  SCOREP_USER_METRIC_INT64(metric, -3)
  SCOREP_USER_METRIC_UINT64(metric, 4)
  SCOREP_USER_PARAMETER_INT64("signed", -5)
  SCOREP_USER_PARAMETER_UINT64("unsigned", 6);
  SCOREP_USER_PARAMETER_STRING("string", "text")
  SCOREP_RECORDING_OFF()
  if (!SCOREP_RECORDING_IS_ON()) {
    SCOREP_RECORDING_ON();
  }
  SCOREP_USER_FUNC_END()
}
/* NOLINTEND(readability-function-cognitive-complexity) */

#ifndef NAME
#define NAME main
#endif

int NAME(void) {
  const int evaluated = ours("dynamic", 0.5F);
  vampirtrace();
  scorep();
  return evaluated;
}
