package io.extraesdk.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Records through the native runtime. Make one only once the shim is loaded.
 *
 * <p>It uses JNI although a critical downcall would be cheaper. A record is stored into a mapped file, which can wait
 * for the disk, and a critical downcall that waits stops the whole JVM at its next safepoint.
 */
final class NativeBackend implements Backend {
  private static final int MOST_SHORT_TEXT = 6 * Long.BYTES;
  // The runtime's own word, so that a call costs no JNI transition while tracing is off.
  private static final ByteBuffer GATE = Native.gate().order(ByteOrder.nativeOrder());
  private static final ByteBuffer STARTED_GATE = Native.startedGate().order(ByteOrder.nativeOrder());

  NativeBackend() {
    // The JVM needs much stack to link a native method, so this makes the first call early. 0 is no region.
    Native.endScope(0, 0, 0);
  }

  @Override
  public int defineRegion(String category, String name, String file, int line) {
    return Native.defineRegion(category, name, file, line);
  }

  @Override
  public void enable(String category, boolean isEnabled) {
    Native.enable(category, isEnabled);
  }

  @Override
  public int defineType(String name) {
    return Native.defineType(name);
  }

  @Override
  public int defineTypeAs(int number, String fullName, String name) {
    return Native.defineTypeAs(number, fullName, name);
  }

  @Override
  public int defineCounter(String name, String unit) {
    return Native.defineCounter(name, unit);
  }

  @Override
  public void labelType(int type, String name, long[] values, String[] labels) {
    WrapperNatives.defineEventType(type, name, values, labels);
  }

  @Override
  public void labelTypeUpTo(int type, String name, long count, long[] values, String[] labels) {
    WrapperNatives.defineEventType(type, name, count, values, labels);
  }

  @Override
  public void defineValue(int type, long value, String label) {
    Native.defineValue(type, value, label);
  }

  @Override
  public long defineTrack(String name) {
    return Native.defineTrack(name);
  }

  @Override
  public void defineFunction(long address, String name, String file, int line) {
    WrapperNatives.registerFunctionAddres(address, name, file, line);
  }

  @Override
  public void setTask(int id) {
    WrapperNatives.SetTaskID(id);
  }

  @Override
  public int task() {
    return WrapperNatives.GetTaskID();
  }

  @Override
  public void setTaskCount(int count) {
    WrapperNatives.SetNumTasks(count);
  }

  @Override
  public int taskCount() {
    return WrapperNatives.GetNumTasks();
  }

  @Override
  public void setRow(int row) {
    WrapperNatives.SetThreadID(row);
  }

  @Override
  public int row() {
    return WrapperNatives.GetThreadID();
  }

  @Override
  public void setOptions(int options) {
    WrapperNatives.SetOptions(options);
  }

  @Override
  public void refuse(String problem) {
    Native.refuse(problem);
  }

  @Override
  public boolean isOpen() {
    return GATE.getInt(0) != CLOSED;
  }

  @Override
  public boolean isStarted() {
    return STARTED_GATE.getInt(0) != CLOSED;
  }

  @Override
  public ByteBuffer categoryGate(String category) {
    return Native.categoryGate(category);
  }

  @Override
  public ThreadLocal<?>[] shareThreadLocals(ThreadLocal<?>[] offered) {
    return Native.shareThreadLocals(offered);
  }

  @Override
  public int epoch() {
    return GATE.getInt(0);
  }

  @Override
  public void applySettings() {
    // The shim has applied them as it loaded.
    Loader.offerCommand();
  }

  @Override
  public void init() {
    WrapperNatives.Init();
    Loader.offerCommand();
  }

  @Override
  public void fini() {
    WrapperNatives.Fini();
  }

  @Override
  public int start(String[] namesAndValues) {
    int session = Native.start(namesAndValues);
    Loader.offerCommand();
    return session;
  }

  @Override
  public boolean stop(int session) {
    boolean hasSucceeded = Native.stop(session);
    Loader.offerCommand();
    return hasSucceeded;
  }

  @Override
  public boolean snapshot(String output, long lastNanos) {
    Loader.provideCommand();
    return Native.snapshot(output, lastNanos);
  }

  @Override
  public void pause() {
    WrapperNatives.Shutdown();
  }

  @Override
  public void resume() {
    WrapperNatives.Restart();
  }

  @Override
  public void flush() {
    Native.flush();
  }

  @Override
  public String setting(String name) {
    return new String(Native.setting(name), StandardCharsets.UTF_8);
  }

  @Override
  public String[] functionList(String path) {
    byte[] names = Native.functionList(path);
    return names == null ? new String[0] : new String(names, StandardCharsets.UTF_8).split("\n");
  }

  @Override
  public void nameTrack(long track, String name) {
    Native.nameTrack(track, name);
  }

  @Override
  public void resumeVirtualThread(long id) {
    WrapperNatives.resumeVirtualThread(id);
  }

  @Override
  public void suspendVirtualThread() {
    WrapperNatives.suspendVirtualThread();
  }

  @Override
  public long beginScope(long track, int region) {
    return Native.beginScope(track, region);
  }

  @Override
  public void endScope(long track, int region, long scope) {
    Native.endScope(track, region, scope);
  }

  @Override
  public int defineKey(String name) {
    return Native.defineKey(name);
  }

  @Override
  public void integerAttribute(long track, int region, long scope, int key, long value) {
    if (Native.tryIntegerAttribute(track, (long) region << Integer.SIZE | key, scope, value) == 0) {
      Native.integerAttribute(track, region, scope, key, value);
    }
  }

  @Override
  public void realAttribute(long track, int region, long scope, int key, double value) {
    Native.realAttribute(track, region, scope, key, value);
  }

  @Override
  public void textAttribute(long track, int region, long scope, int key, String text, int length) {
    // Reading a string through JNI costs more than all the rest of a scope, so a short one goes in the arguments.
    if (text.length() <= MOST_SHORT_TEXT) {
      long word0 = asciiWord(text, 0);
      long word1 = asciiWord(text, 1);
      long word2 = asciiWord(text, 2);
      long word3 = asciiWord(text, 3);
      long word4 = asciiWord(text, 4);
      long word5 = asciiWord(text, 5);
      if ((word0 | word1 | word2 | word3 | word4 | word5) >= 0) {
        Native.shortTextAttribute(track, region, scope, key, length, word0, word1, word2, word3, word4, word5);
        return;
      }
    }
    Native.textAttribute(track, region, scope, key, text, length);
  }

  @Override
  public void packedAttributes(long track, int region, long scope, CharBuffer packed) {
    Native.packedAttributes(track, region, scope, packed.array(), packed.position());
  }

  @Override
  public void markWith(long track, String text, CharBuffer packed) {
    Native.markWith(track, text, packed.array(), packed.position());
  }

  @Override
  public long beginSpan(long parent, int region) {
    return Native.beginSpan(parent, region);
  }

  @Override
  public void endSpan(long span) {
    Native.endSpan(span);
  }

  @Override
  public long enterSpan(long track, long span) {
    return Native.enterSpan(track, span);
  }

  @Override
  public void leaveSpan(long track, long span, long scope) {
    Native.leaveSpan(track, span, scope);
  }

  @Override
  public boolean enter(long track, int clock, long time, int region) {
    return track == 0 ? Native.enter(region) : Native.enterAt(track, clock, time, region);
  }

  @Override
  public void leave(long track, int clock, long time, int region) {
    if (track == 0) {
      Native.leave(region);
    } else {
      Native.leaveAt(track, clock, time, region);
    }
  }

  @Override
  public void span(long track, int clock, long time, int region, long end) {
    Native.spanAt(track, clock, time, region, end);
  }

  @Override
  public boolean setFunction(long track, long address) {
    return Native.setFunction(track, address);
  }

  @Override
  public void event(long track, int clock, long time, int type, long value) {
    if (track == 0) {
      WrapperNatives.Event(type, value);
    } else {
      Native.eventAt(track, clock, time, type, value);
    }
  }

  @Override
  public void eventWithCounters(int type, long value) {
    WrapperNatives.Eventandcounters(type, value);
  }

  @Override
  public void events(long track, int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4) {
    if (track == 0) {
      Native.events(count, type1, value1, type2, value2, type3, value3, type4, value4);
    } else {
      Native.eventsOnTrack(track, count, type1, value1, type2, value2, type3, value3, type4, value4);
    }
  }

  @Override
  public void eventArrays(long track, int[] types, long[] values) {
    Native.eventArraysOnTrack(track, types, values);
  }

  @Override
  public void real(long track, int clock, long time, int type, double value) {
    Native.realAt(track, clock, time, type, value);
  }

  @Override
  public void mark(long track, int clock, long time, String text) {
    Native.markAt(track, clock, time, text);
  }

  @Override
  public void message(long track, int clock, long time, boolean isSend, int partner, int tag, long size, long id) {
    Native.messageAt(track, clock, time, isSend, partner, tag, size, id);
  }

  @Override
  public long beginFlow(long track, int clock, long time) {
    return Native.beginFlowAt(track, clock, time);
  }

  @Override
  public void endFlow(long track, int clock, long time, long flow) {
    Native.endFlowAt(track, clock, time, flow);
  }

  // Negative if those eight characters are not all ASCII.
  private static long asciiWord(String text, int index) {
    int first = index * Long.BYTES;
    int count = text.length() - first;
    if (count >= Long.BYTES) {
      long even = alternateUnits(text, first);
      long odd = alternateUnits(text, first + 1);
      return ((even | odd) & 0xFF80FF80FF80FF80L) == 0 ? even | odd << Byte.SIZE : -1;
    }
    long word = 0;
    for (int offset = 0; offset < count; offset++) {
      char unit = text.charAt(first + offset);
      word |= unit < 0x80 ? (long) unit << Byte.SIZE * offset : -1;
    }
    return word;
  }

  private static long alternateUnits(String text, int first) {
    return text.charAt(first) | (long) text.charAt(first + 2) << 16 | (long) text.charAt(first + 4) << 32
        | (long) text.charAt(first + 6) << 48;
  }
}
