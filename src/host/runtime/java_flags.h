// While tracing is off the Java API loads no native code, so it cannot ask whether a runtime has come. Each
// copy of it maps a deleted file of one byte instead (MappedRuntime.java), and reads that byte at every call.
#pragma once

namespace extrae::runtime {

// Once, at load.
void set_java_flags();

}  // namespace extrae::runtime
