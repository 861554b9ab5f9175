package es.bsc.cepbatools.extrae;

import java.io.File;
import java.net.URISyntaxException;
import java.security.CodeSource;

/** Finds the JNI shim: in the install that holds this jar, or else on {@code java.library.path}. */
final class NativeLibrary {
  private static final String NAME = "javaseqtrace";

  private NativeLibrary() {}

  static void load() {
    File installed = besideJar();
    if (installed != null) {
      System.load(installed.getPath());
      return;
    }
    try {
      System.loadLibrary(NAME);
    } catch (UnsatisfiedLinkError cause) {
      Error error = new UnsatisfiedLinkError("cannot load " + System.mapLibraryName(NAME)
          + ": use the jar where it is installed, or put the install's lib directory on java.library.path ("
          + cause.getMessage() + ")");
      error.initCause(cause);
      throw error;
    }
  }

  private static File besideJar() {
    CodeSource source = NativeLibrary.class.getProtectionDomain().getCodeSource();
    if (source == null || source.getLocation() == null) {
      return null;
    }
    File directory;
    try {
      directory = new File(source.getLocation().toURI()).getParentFile();
    } catch (URISyntaxException | IllegalArgumentException notAPlainFile) {
      return null;
    }
    // Only the two places where an install keeps the jar, so that no stray library is picked up.
    File library = new File(directory, System.mapLibraryName(NAME));
    if (!library.isFile() && directory != null && directory.getPath().endsWith("/share/java")) {
      library = new File(directory, "../../lib/" + library.getName());
    }
    return library.isFile() ? library.getAbsoluteFile() : null;
  }
}
