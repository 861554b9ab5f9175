// Empty functions, compiled with -finstrument-functions.
#pragma once

void recorded_function();
void filtered_function();
