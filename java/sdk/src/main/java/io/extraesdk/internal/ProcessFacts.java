package io.extraesdk.internal;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;

/** What Java alone can learn about this process, with no module but {@code java.base}. */
public final class ProcessFacts {
  private ProcessFacts() {}

  /** 0 if a security manager hides it. */
  public static int id() {
    try {
      try {
        Class<?> handle = Class.forName("java.lang.ProcessHandle");
        return ((Long) handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null))).intValue();
      } catch (ClassNotFoundException java8) {
        String status = read(new File("/proc/self/stat"));
        return Integer.parseInt((status.isEmpty() ? managementName() : status).split("[ @]")[0]);
      }
    } catch (ReflectiveOperationException | RuntimeException hidden) {
      return 0;
    }
  }

  /** Empty if only a name server could tell. */
  public static String knownHost() {
    String name = read(new File("/proc/sys/kernel/hostname")).trim();
    name = name.isEmpty() ? Settings.variable("COMPUTERNAME") : name;
    return name.isEmpty() ? Settings.variable("HOSTNAME") : name;
  }

  /** It may wait for a name server. */
  public static String host() {
    try {
      String name = knownHost();
      return name.isEmpty() ? InetAddress.getLocalHost().getHostName() : name;
    } catch (IOException | SecurityException unknown) {
      return "localhost";
    }
  }

  /** A file's bytes as Latin-1, or nothing if it cannot be read. */
  public static String read(File file) {
    try {
      if (!file.exists()) {
        return "";
      }
      try (InputStream in = new FileInputStream(file)) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        byte[] buffer = new byte[4096];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          content.write(buffer, 0, count);
        }
        return content.toString("ISO-8859-1");
      }
    } catch (IOException | SecurityException unreadable) {
      return "";
    }
  }

  // As in 4242@host.
  private static String managementName() throws ReflectiveOperationException {
    Object runtime = Class.forName("java.lang.management.ManagementFactory").getMethod("getRuntimeMXBean").invoke(null);
    return (String) Class.forName("java.lang.management.RuntimeMXBean").getMethod("getName").invoke(runtime);
  }
}
