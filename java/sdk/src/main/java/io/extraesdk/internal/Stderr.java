package io.extraesdk.internal;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The SDK's warnings. They go around {@code System.err}, which the program may have locked or replaced. */
public final class Stderr {
  private static final int MOST_WARNINGS = 200;
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  private Stderr() {}

  /** One line, once for each text. */
  public static void warn(String problem) {
    if (SAID.size() >= MOST_WARNINGS || SAID.contains(problem)) {
      return;
    }
    // A line that finds no memory does not count as said.
    String line = "extrae: " + problem.replace('\n', ' ') + System.lineSeparator();
    if (mayHaveStartedWithoutStderr() | !SAID.add(problem)) {
      return;
    }
    try {
      new FileOutputStream(FileDescriptor.err).write(line.getBytes());
    } catch (SecurityException denied) {
      System.err.print(line);
    } catch (IOException closed) {
      return;
    }
  }

  // A JVM that starts with standard streams closed opens its class library as the first of them, and a file of the
  // program's may then have taken descriptor 2.
  private static boolean mayHaveStartedWithoutStderr() {
    try {
      String home = new File(System.getProperty("java.home")).getCanonicalPath() + "/";
      return new File("/proc/self/fd/0").getCanonicalPath().startsWith(home)
          || new File("/proc/self/fd/1").getCanonicalPath().startsWith(home);
    } catch (IOException | SecurityException unknown) {
      return false;
    }
  }
}
