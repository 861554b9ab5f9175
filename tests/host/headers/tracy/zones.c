/* A program as it would be written for Tracy's C API. */
#include <tracy/TracyC.h>

int main(void) {
  TracyCZone(outer, 1);
  TracyCZoneText(outer, "one", 3);
  {
    TracyCZoneNC(inner, "inner", 0xFF0000, 1);
    TracyCZoneText(inner, "own", 3);
    TracyCZoneValue(inner, 5);
    TracyCZoneColor(inner, 0);
    TracyCZoneEnd(inner);
  }
  TracyCZoneText(outer, "two", 3);
  TracyCPlotI("Items", 3);
  TracyCMessageL("hello");
  TracyCFrameMarkStart("Load");
  TracyCFrameMarkEnd("Load");
  TracyCZoneEnd(outer);
  return 0;
}
