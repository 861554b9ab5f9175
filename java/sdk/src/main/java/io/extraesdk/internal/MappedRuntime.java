package io.extraesdk.internal;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Tells whether the process has the native runtime already: it is preloaded, or the program's native code uses it. */
final class MappedRuntime {
  // The runtime finds the flag's file among the process's descriptors, so it stays open.
  private static RandomAccessFile file;

  private MappedRuntime() {}

  static boolean isPresent() {
    return ProcessFacts.read(new File("/proc/self/maps")).contains("/libextrae.so");
  }

  /** A byte that a runtime sets when it is loaded (java_flags.cpp). It stays 0 where none could be loaded. */
  static ByteBuffer mapFlag() {
    // An interrupt would close the channel.
    boolean wasInterrupted = Thread.interrupted();
    try {
      // A child may inherit the descriptor, so the name says whose the flag is.
      String process = ProcessFacts.read(new File("/proc/self/stat")).split(" ")[0];
      if (!process.isEmpty()) {
        for (File parent : Unpacked.parents()) {
          ByteBuffer flag = mapFlagIn(parent, process);
          if (flag != null) {
            return flag;
          }
        }
      }
      return ByteBuffer.allocate(1);
    } catch (SecurityException denied) {
      return ByteBuffer.allocate(1);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  static void closeFlag() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException nothingToSave) {
      return;
    }
  }

  private static ByteBuffer mapFlagIn(File parent, String process) {
    File path = new File(parent, Long.toHexString(System.nanoTime()) + "-" + process + ".extrae-java-flag");
    try {
      if (!path.createNewFile()) {
        return null;
      }
      try {
        file = new RandomAccessFile(path, "rw");
      } finally {
        path.delete();
      }
      file.write(0); // a full disk then fails here, and not at a read
      return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1);
    } catch (IOException unusable) {
      closeFlag();
      return null;
    }
  }
}
