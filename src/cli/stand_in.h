// A program that exits with threads still running replaces itself with this command, so that they do not run
// on during the merge (runtime/merge_job.h). Its parent must see no difference.
#pragma once

namespace extrae::cli {

// Does nothing unless the arguments are `stand-in STATUS COMPLAINT ARGUMENT...`. Then it returns only in a
// child, with the last ones as its arguments. The process itself waits for that, prints the complaint if it
// failed in any way, and exits with STATUS. Signals come blocked.
void stand_in_if_asked(int& argc, char**& argv);

}  // namespace extrae::cli
