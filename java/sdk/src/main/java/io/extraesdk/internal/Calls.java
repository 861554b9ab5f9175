package io.extraesdk.internal;

import java.nio.charset.StandardCharsets;

/**
 * Takes a record of the calling thread to the runtime. Unlike those of {@link Native}, these methods are safe without
 * the shim.
 *
 * <p>They use JNI although a critical downcall would be cheaper. A record is stored into a mapped file, which can wait
 * for the disk, and a critical downcall that waits stops the whole JVM at its next safepoint.
 */
public final class Calls {
  private static final int MOST_SCALAR_EVENTS = 4;

  private Calls() {}

  public static void event(int type, long value) {
    if (!Native.isOpen()) {
      return;
    }
    if (VirtualThreads.isCurrent()) {
      Native.eventAt(VirtualThreads.track(), Native.NOW, 0, type, value);
    } else {
      WrapperNatives.Event(type, value);
    }
  }

  /** The first {@code count} pairs, of which there must be at least one. */
  public static void events(int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4) {
    if (!Native.isOpen()) {
      return;
    }
    if (VirtualThreads.isCurrent()) {
      Native.eventsOnTrack(VirtualThreads.track(), count, type1, value1, type2, value2, type3, value3, type4, value4);
    } else {
      Native.events(count, type1, value1, type2, value2, type3, value3, type4, value4);
    }
  }

  // Reading arrays through JNI costs more than recording what is in them.
  public static void events(int[] types, long[] values) {
    if (!Native.isOpen()) {
      return;
    }
    int count = types != null && values != null && types.length == values.length ? types.length : 0;
    if (count == 0 || count > MOST_SCALAR_EVENTS) {
      Native.eventArraysOnTrack(VirtualThreads.track(), types, values);
      return;
    }
    int second = Math.min(1, count - 1);
    int third = Math.min(2, count - 1);
    events(count, types[0], values[0], types[second], values[second], types[third], values[third], types[count - 1],
        values[count - 1]);
  }

  /** Returns whether it was recorded. Only then call {@link #leave}. */
  public static boolean enter(int region) {
    if (!Native.isOpen()) {
      return false;
    }
    if (VirtualThreads.isCurrent()) {
      return Native.enterAt(VirtualThreads.track(), Native.NOW, 0, region);
    }
    return Native.enter(region);
  }

  public static void leave(int region) {
    if (VirtualThreads.isCurrent()) {
      Native.leaveAt(VirtualThreads.track(), Native.NOW, 0, region);
    } else {
      Native.leave(region);
    }
  }

  public static void message(boolean isSend, int partner, int tag, long size, long id) {
    if (Native.isOpen()) {
      Native.messageAt(VirtualThreads.track(), Native.NOW, 0, isSend, partner, tag, size, id);
    }
  }

  public static int defineRegion(String name, String file, int line) {
    return Native.LOADED ? Native.defineRegion(name, file, line) : 0;
  }

  /** Empty if it has no value. */
  public static String setting(String name) {
    return Native.LOADED ? new String(Native.setting(name), StandardCharsets.UTF_8) : "";
  }

  /** The names in a list of functions. If the file has a mistake, there are none, and a warning says why. */
  public static String[] functionList(String path) {
    byte[] names = Native.LOADED ? Native.functionList(path) : null;
    return names == null ? new String[0] : new String(names, StandardCharsets.UTF_8).split("\n");
  }

  /** One line on stderr, once for each text. */
  public static void warn(String problem) {
    if (Native.LOADED) {
      Native.warn(problem);
    }
  }

  /** For a call with unusable arguments: warns while tracing, and counts it. */
  public static void refuse(String problem) {
    if (Native.LOADED) {
      Native.refuse(problem);
    }
  }
}
