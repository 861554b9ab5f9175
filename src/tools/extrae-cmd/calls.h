// The steps for regions and spans.
#pragma once

#include "tools/extrae-cmd/script_recording.h"
#include "tools/extrae-cmd/steps.h"

namespace extrae::shell {

void enter_region(const Step& step, ScriptRecording& recording);
void leave_region(const Step& step, ScriptRecording& recording);
void describe_innermost(const Step& step, ScriptRecording& recording);

// All but the first throw unless the span is open, or for the last, entered.
void begin_span(const Step& step, ScriptRecording& recording);
void describe_span(const Step& step, ScriptRecording& recording);
void end_span(const Step& step, ScriptRecording& recording);
void enter_span(const Step& step, ScriptRecording& recording);
void leave_span(const Step& step, ScriptRecording& recording);

}  // namespace extrae::shell
