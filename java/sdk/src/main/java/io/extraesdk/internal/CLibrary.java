package io.extraesdk.internal;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Tells which C library this JVM runs on. What is installed does not tell, since a machine may have both. */
final class CLibrary {
  private CLibrary() {}

  static boolean isMusl() {
    try {
      return isMusl(new File("/proc/self/maps"), System.getProperty("sun.boot.library.path", ""));
    } catch (SecurityException denied) {
      return false;
    }
  }

  /** Judges by the files that the process has mapped, or without {@code /proc} by what the JDK was linked with. */
  static boolean isMusl(File maps, String jdkLibraryPath) {
    try {
      return mapsMusl(maps);
    } catch (IOException | SecurityException noProc) {
      for (String directory : jdkLibraryPath.split(File.pathSeparator)) {
        try {
          return needsMusl(new File(directory, "libjava.so"));
        } catch (IOException | SecurityException notHere) {
          continue;
        }
      }
      return false;
    }
  }

  // musl's loader is its C library. Alpine gives the file the loader's name, and Debian the library's.
  private static boolean mapsMusl(File maps) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(new FileInputStream(maps), StandardCharsets.ISO_8859_1))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String name = line.substring(line.lastIndexOf('/') + 1);
        if (name.startsWith("libc.so.6") || name.startsWith("libc-2.")) {
          return false;
        }
        if (name.startsWith("ld-musl-") || name.startsWith("libc.musl-") || name.equals("libc.so")
            || name.equals("libc.so (deleted)")) {
          return true;
        }
      }
    }
    throw new IOException(maps + " names no C library");
  }

  private static boolean needsMusl(File library) throws IOException {
    byte[] bytes = new byte[(int) library.length()];
    try (DataInputStream in = new DataInputStream(new FileInputStream(library))) {
      in.readFully(bytes);
    }
    String content = new String(bytes, StandardCharsets.ISO_8859_1);
    return !content.contains("\0libc.so.6\0") && (content.contains("\0libc.musl-") || content.contains("\0libc.so\0"));
  }
}
