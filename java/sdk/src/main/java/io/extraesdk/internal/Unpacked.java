package io.extraesdk.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The jar's native files, copied into a fresh directory that only this user can enter. It is laid out like an
 * install, and is deleted on closing.
 */
final class Unpacked implements AutoCloseable {
  static final long ABANDONED_AFTER_MILLIS = 3_600_000;

  private static final String PREFIX = "extrae-sdk-";
  private static final String[] FILES = {Bundle.RUNTIME, Bundle.SHIM, Bundle.COMMAND, "lib", "bin"};

  private final File directory;

  Unpacked(File parent) throws IOException {
    directory = createPrivateDirectory(parent.getAbsoluteFile());
  }

  /** The places to try, best first. Any of them may be read-only, full or mounted {@code noexec}. */
  static Set<File> parents() {
    Set<File> parents = new LinkedHashSet<>();
    for (String place : new String[] {System.getProperty("extrae.native.tmpdir"),
        System.getenv("EXTRAE_NATIVE_TMPDIR"), System.getProperty("java.io.tmpdir"), System.getenv("TMPDIR"),
        System.getenv("XDG_RUNTIME_DIR"), "/dev/shm", "/var/tmp", System.getProperty("user.home"),
        System.getProperty("user.dir")}) {
      if (place != null && !place.isEmpty()) {
        parents.add(new File(place));
      }
    }
    return parents;
  }

  File add(String file) throws IOException {
    File copy = new File(directory, file);
    copy.getParentFile().mkdir();
    Bundle.copy(file, copy);
    copy.setExecutable(true);
    return copy;
  }

  /** Tells other JVMs that it is still in use. */
  void touch() {
    directory.setLastModified(System.currentTimeMillis());
  }

  /** Deletes what this user's killed JVMs have left beside it. */
  void sweepAbandoned() {
    String[] names = directory.getParentFile().list();
    for (String name : names != null ? names : new String[0]) {
      if (name.startsWith(PREFIX) && name.length() <= PREFIX.length() + 16) {
        File other = new File(directory.getParentFile(), name);
        if (isAbandoned(other)) {
          delete(other);
        }
      }
    }
  }

  @Override
  public void close() {
    delete(directory);
  }

  // Files.createTempDirectory would start SecureRandom, which takes longer than all the rest of loading. A name
  // that was guessed is merely taken.
  private static File createPrivateDirectory(File parent) throws IOException {
    for (int attempt = 1;; attempt++) {
      long number = System.nanoTime() * 31 + System.identityHashCode(parent);
      File directory = new File(parent, PREFIX + Long.toHexString(number));
      try {
        Files.createDirectory(directory.toPath(),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return directory;
      } catch (FileAlreadyExistsException taken) {
        if (attempt == 100) {
          throw taken;
        }
      }
    }
  }

  private boolean isAbandoned(File other) {
    try {
      return System.currentTimeMillis() - other.lastModified() > ABANDONED_AFTER_MILLIS
          && other.getName().substring(PREFIX.length()).matches("[0-9a-f]+")
          && Files.isDirectory(other.toPath(), LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other.toPath(), LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(directory.toPath()));
    } catch (IOException alreadyGone) {
      return false;
    }
  }

  // Only our own names, so that nothing of the user's can go with them.
  private static void delete(File directory) {
    for (String file : FILES) {
      new File(directory, file).delete();
    }
    directory.delete();
  }
}
