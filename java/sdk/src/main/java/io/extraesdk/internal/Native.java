package io.extraesdk.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The native methods, which mirror {@code extrae/tracer.h}. Call them only if {@link #LOADED}, which an open gate
 * implies. A place is three arguments: a track (0 for the calling thread), a clock and a time.
 */
public final class Native {
  public static final int NOW = 0;
  public static final int MONOTONIC = 1;
  public static final int WALL = 2;

  public static final boolean LOADED = Loader.load();

  private static final int CLOSED = 1;
  // The runtime's own word, so that a call costs no JNI transition while tracing is off.
  private static final ByteBuffer GATE =
      LOADED ? gate().order(ByteOrder.nativeOrder()) : ByteBuffer.allocate(4).putInt(0, CLOSED);
  // Reading a volatile first keeps the compiler from moving the read of the gate out of a loop.
  private static volatile int gateOffset;

  static {
    offerCommand();
  }

  private Native() {}

  public static boolean isOpen() {
    return gate(gateOffset) != CLOSED;
  }

  /** Changes with each new recording. */
  static int epoch() {
    return gate(gateOffset);
  }

  private static int gate(int offset) {
    return GATE.getInt(offset);
  }

  /** Call it after settings have changed. */
  public static void offerCommand() {
    if (LOADED) {
      Loader.offerCommand();
    }
  }

  private static native ByteBuffer gate();

  static native boolean lacksCommand();

  static native void adoptCommand(String path);

  static native byte[] setting(String name);

  /** Null after a warning. */
  static native byte[] functionList(String path);

  static native void warn(String problem);

  /** Says it once, and counts a record as refused. */
  static native void refuse(String problem);

  public static native int start(String[] namesAndValues);

  public static native boolean stop(int session);

  public static native void flush();

  static native int defineRegion(String name, String file, int line);

  public static native int defineType(String name);

  public static native int defineTypeAs(int number, String fullName, String name);

  public static native int defineCounter(String name, String unit);

  public static native void defineValue(int type, long value, String label);

  public static native long defineTrack(String name);

  static native void nameTrack(long track, String name);

  static native boolean enter(int region);

  static native void leave(int region);

  /** On a track, or with 0 on the calling thread. Returns 0 if nothing was recorded. */
  static native long beginScope(long track, int region);

  public static native void endScope(long track, int region, long scope);

  static native void events(int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4);

  public static native boolean enterAt(long track, int clock, long time, int region);

  public static native void leaveAt(long track, int clock, long time, int region);

  public static native void spanAt(long track, int clock, long time, int region, long end);

  public static native void eventAt(long track, int clock, long time, int type, long value);

  static native void eventsOnTrack(long track, int count, int type1, long value1, int type2, long value2, int type3,
      long value3, int type4, long value4);

  static native void eventArraysOnTrack(long track, int[] types, long[] values);

  public static native void realAt(long track, int clock, long time, int type, double value);

  public static native void markAt(long track, int clock, long time, String text);

  public static native void messageAt(long track, int clock, long time, boolean isSend, int partner, int tag,
      long size, long id);

  public static native long beginFlowAt(long track, int clock, long time);

  public static native void endFlowAt(long track, int clock, long time, long flow);
}
