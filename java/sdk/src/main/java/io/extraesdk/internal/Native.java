package io.extraesdk.internal;

import java.nio.ByteBuffer;

/** The native methods, which mirror {@code extrae/tracer.h}. Call them only once the shim is loaded. */
final class Native {
  private Native() {}

  static native ByteBuffer gate();

  static native ByteBuffer startedGate();

  static native ByteBuffer categoryGate(String category);

  static native void enable(String category, boolean isEnabled);

  static native ThreadLocal<?>[] shareThreadLocals(ThreadLocal<?>[] offered);

  static native boolean lacksCommand();

  static native boolean hasCommand();

  static native void adoptCommand(String path);

  static native byte[] setting(String name);

  /** Null after a warning. */
  static native byte[] functionList(String path);

  /** Says it once, and counts a record as refused. */
  static native void refuse(String problem);

  static native int start(String[] namesAndValues);

  static native boolean stop(int session);

  static native boolean snapshot(String output, long lastNanos);

  static native void flush();

  static native int defineRegion(String category, String name, String file, int line);

  static native int defineKey(String name);

  static native int defineType(String name);

  static native int defineTypeAs(int number, String fullName, String name);

  static native int defineCounter(String name, String unit);

  static native void defineValue(int type, long value, String label);

  static native long defineTrack(String name);

  static native void nameTrack(long track, String name);

  static native boolean enter(int region);

  static native void leave(int region);

  /** On a track, or with 0 on the calling thread. Returns 0 if nothing was recorded. */
  static native long beginScope(long track, int region);

  static native void endScope(long track, int region, long scope);

  /** The fast path alone, which returns 0 if it recorded nothing. All its arguments fit in registers. */
  static native int tryIntegerAttribute(long track, long regionAndKey, long scope, long value);

  static native void integerAttribute(long track, int region, long scope, int key, long value);

  static native void realAttribute(long track, int region, long scope, int key, double value);

  static native void textAttribute(long track, int region, long scope, int key, String text, int length);

  /** Each word has eight characters of ASCII, from its lowest byte. */
  static native void shortTextAttribute(long track, int region, long scope, int key, int length, long word0, long word1,
      long word2, long word3, long word4, long word5);

  static native void packedAttributes(long track, int region, long scope, char[] packed, int length);

  static native void markWith(long track, String text, char[] packed, int length);

  static native long beginSpan(long parent, int region);

  static native void endSpan(long span);

  static native long enterSpan(long track, long span);

  static native void leaveSpan(long track, long span, long scope);

  static native boolean setFunction(long track, long address);

  static native void events(int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4);

  static native boolean enterAt(long track, int clock, long time, int region);

  static native void leaveAt(long track, int clock, long time, int region);

  static native void spanAt(long track, int clock, long time, int region, long end);

  static native void eventAt(long track, int clock, long time, int type, long value);

  static native void eventsOnTrack(long track, int count, int type1, long value1, int type2, long value2, int type3,
      long value3, int type4, long value4);

  static native void eventArraysOnTrack(long track, int[] types, long[] values);

  static native void realAt(long track, int clock, long time, int type, double value);

  static native void markAt(long track, int clock, long time, String text);

  static native void messageAt(long track, int clock, long time, boolean isSend, int partner, int tag,
      long size, long id);

  static native long beginFlowAt(long track, int clock, long time);

  static native void endFlowAt(long track, int clock, long time, long flow);
}
