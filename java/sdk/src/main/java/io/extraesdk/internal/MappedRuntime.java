package io.extraesdk.internal;

import java.io.File;

/** Tells whether the process has the native runtime already: it is preloaded, or the program's native code uses it. */
final class MappedRuntime {
  private static String librarySize = "";

  private MappedRuntime() {}

  static boolean isPresent() {
    librarySize = librarySize();
    return ProcessFacts.read(new File("/proc/self/maps")).contains("/libextrae.so");
  }

  /** The same, but cheap if no library has been loaded since the last look. */
  static boolean hasArrived() {
    return !librarySize.isEmpty() && !librarySize().equals(librarySize) && isPresent();
  }

  private static String librarySize() {
    String status = ProcessFacts.read(new File("/proc/self/status"));
    int start = status.indexOf("VmLib:");
    return start < 0 ? "" : status.substring(start, Math.max(start, status.indexOf('\n', start)));
  }
}
