#include "instrumented.h"

void recorded_function() {}
void filtered_function() {}
