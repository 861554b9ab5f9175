package io.extraesdk.internal;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The native files that come with these classes. They are read straight from the jar where there is one: a class
 * loader would first search the JDK's own modules, which takes 20 ms.
 */
final class Bundle {
  static final String RUNTIME = "lib/libextrae.so.1";
  static final String SHIM = "lib/libjavaseqtrace.so";
  static final String COMMAND = "bin/extrae";

  private static final String PLATFORM = findPlatform();

  private Bundle() {}

  /**
   * As in {@code linux-x86_64} or {@code linux-aarch64-musl}: the system, the processor as {@code uname -m} calls it,
   * and the C library unless that is glibc.
   */
  static String platform() {
    return PLATFORM;
  }

  private static String findPlatform() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT).replace(" ", "");
    String processor = System.getProperty("os.arch", "");
    return system + "-" + (processor.equals("amd64") ? "x86_64" : processor)
        + (system.equals("linux") && CLibrary.isMusl() ? "-musl" : "");
  }

  /** Null if these classes come from anything but a plain file, such as a jar inside a jar. */
  static File jar() {
    CodeSource source = Bundle.class.getProtectionDomain().getCodeSource();
    try {
      File file = source != null && source.getLocation() != null ? new File(source.getLocation().toURI()) : null;
      return file != null && file.isFile() ? file : null;
    } catch (URISyntaxException | IllegalArgumentException notAPlainFile) {
      return null;
    }
  }

  static boolean has(String file) {
    try (ZipFile jar = openJar()) {
      return jar != null && jar.getEntry(pathOf(file)) != null || Bundle.class.getResource("/" + pathOf(file)) != null;
    } catch (IOException unreadable) {
      return false;
    }
  }

  static void copy(String file, File target) throws IOException {
    try (ZipFile jar = openJar(); InputStream in = open(jar, pathOf(file));
        OutputStream out = new FileOutputStream(target)) {
      byte[] buffer = new byte[65536];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
      }
    }
  }

  private static ZipFile openJar() throws IOException {
    File jar = jar();
    return jar != null ? new ZipFile(jar) : null;
  }

  private static InputStream open(ZipFile jar, String path) throws IOException {
    ZipEntry entry = jar != null ? jar.getEntry(path) : null;
    InputStream in = entry != null ? jar.getInputStream(entry) : Bundle.class.getResourceAsStream("/" + path);
    if (in == null) {
      throw new FileNotFoundException("the jar has no " + path);
    }
    return in;
  }

  private static String pathOf(String file) {
    return "META-INF/native/" + platform() + "/" + file;
  }
}
