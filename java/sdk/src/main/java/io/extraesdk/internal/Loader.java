package io.extraesdk.internal;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Loads the JNI shim. The shim names the runtime only by its SONAME, so it takes the one that the process already
 * has, if any: each class loader has a shim of its own, and all of them write one trace.
 */
final class Loader {
  private static final String LIBRARY = "javaseqtrace";

  private Loader() {}

  /** Returns null, or why it cannot. */
  static String load() {
    List<String> failures = new ArrayList<>();
    try {
      String chosen = System.getProperty("extrae.native.dir");
      if (chosen != null ? loadFrom(new File(chosen), failures)
          : loadBundled(failures) || loadInstalled(failures) || loadFromLibraryPath(failures)) {
        Relocation.bindNatives();
        return null;
      }
    } catch (LinkageError unbound) {
      failures.clear();
      failures.add("a tool has renamed or removed parts of the SDK; have it keep them as they are (" + unbound + ")");
    } catch (RuntimeException | VirtualMachineError refusal) {
      failures.clear();
      failures.add(refusal.getClass().getSimpleName().equals("IllegalCallerException")
          ? "the JVM denies native access; pass --enable-native-access=ALL-UNNAMED, or =io.extraesdk on the module path"
          : refusal.toString());
    }
    return String.join("; ", failures);
  }

  /** Hands the bundled command to the runtime if it will need it. The runtime keeps it open, so no file stays. */
  static void offerCommand() {
    if (Native.lacksCommand()) {
      provideCommand();
    }
  }

  /** The same, whatever the settings ask for. */
  static synchronized void provideCommand() {
    if (Native.hasCommand()) {
      return;
    }
    try {
      for (File parent : Unpacked.parents()) {
        if (adoptCommandIn(parent)) {
          return;
        }
      }
    } catch (SecurityException | VirtualMachineError | LinkageError refusal) {
      Stderr.warn("cannot unpack the extrae command: a security manager forbids it, or memory is short");
    }
  }

  // If no place will do, the runtime looks on PATH when it needs the command, and says what to do without one.
  private static boolean adoptCommandIn(File parent) {
    try (Unpacked files = new Unpacked(parent)) {
      Native.adoptCommand(files.add(Bundle.COMMAND).getPath());
      return Native.hasCommand();
    } catch (IOException | RuntimeException unusable) {
      return false;
    }
  }

  private static boolean loadBundled(List<String> failures) {
    if (!Bundle.has(Bundle.SHIM)) {
      failures.add("this jar has none for " + Bundle.platform());
      return false;
    }
    for (File parent : Unpacked.parents()) {
      try (Unpacked files = new Unpacked(parent)) {
        files.add(Bundle.RUNTIME);
        System.load(files.add(Bundle.SHIM).getPath());
        files.sweepAbandoned();
        return true;
      } catch (IOException | IllegalArgumentException unwritable) {
        failures.add("cannot write to " + parent + " (" + unwritable.getClass().getSimpleName() + ")");
      } catch (UnsatisfiedLinkError error) {
        String cause = String.valueOf(error.getMessage());
        failures.add(cause.contains("failed to map segment") ? parent + " is mounted noexec" : cause);
        if (isSameEverywhere(cause)) {
          return false;
        }
      }
    }
    failures.add("name a better directory with -Dextrae.native.tmpdir");
    return false;
  }

  // The C library is too old or not glibc, or the process has an older runtime.
  private static boolean isSameEverywhere(String cause) {
    return cause.contains("GLIBC_") || cause.contains("ld-linux") || cause.contains("older than");
  }

  // Only the two places where an install keeps the jar, so that no stray library is picked up.
  private static boolean loadInstalled(List<String> failures) {
    File jar = Bundle.jar();
    if (jar == null) {
      return false;
    }
    boolean isShared = jar.getPath().endsWith("/share/java/extrae-sdk.jar");
    return (isShared || jar.getPath().endsWith("/lib/javatrace.jar"))
        && loadFrom(new File(jar.getParentFile(), isShared ? "../../lib" : "."), failures);
  }

  private static boolean loadFrom(File directory, List<String> failures) {
    try {
      System.load(new File(directory, System.mapLibraryName(LIBRARY)).getAbsolutePath());
      return true;
    } catch (UnsatisfiedLinkError error) {
      failures.add(error.getMessage());
      return false;
    }
  }

  private static boolean loadFromLibraryPath(List<String> failures) {
    try {
      System.loadLibrary(LIBRARY);
      return true;
    } catch (UnsatisfiedLinkError error) {
      failures.add("java.library.path has no usable " + System.mapLibraryName(LIBRARY));
      return false;
    }
  }
}
