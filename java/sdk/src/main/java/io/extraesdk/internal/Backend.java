package io.extraesdk.internal;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/**
 * What records: the native runtime, or Java alone. The methods mirror {@code extrae/tracer.h}, and none throws.
 *
 * <p>A place is three arguments: a track (0 for the calling thread), a clock and a time. Call a method that records
 * only if {@link #isOpen}, except one that ends something, which also works during a pause.
 *
 * <p>{@link Copies} passes calls from one class loader to another, so the methods take only the JDK's types, and no
 * two have one name.
 */
public interface Backend extends Definer {
  int NOW = 0;
  int MONOTONIC = 1;
  int WALL = 2;

  /** Extrae's types for the function at an address, and for its line. */
  int USER_FUNCTION = 60000019;
  int USER_FUNCTION_LINE = 60000119;

  /** What a gate holds while nothing is to be recorded. */
  int CLOSED = 1;
  /** The key for how many nanoseconds a task waited in an executor. */
  int QUEUED_KEY = 2;

  /** False while tracing is off or paused. */
  boolean isOpen();

  /** Also true during a pause. */
  boolean isStarted();

  /** One word in the machine's byte order, which is {@link #CLOSED} while the category is off. */
  ByteBuffer categoryGate(String category);

  /** Returns those that were offered first, so that all copies of the SDK use the same. */
  ThreadLocal<?>[] shareThreadLocals(ThreadLocal<?>[] offered);

  /** Changes with each new recording, and as a bounded one drops its oldest part. Tracks are then named again. */
  int epoch();

  /** Starts tracing if the settings ask for it at load. Each copy of the SDK calls it once. */
  void applySettings();

  void init();

  void fini();

  /** Returns the session, or 0 if nothing can be recorded. */
  int start(String[] namesAndValues);

  boolean stop(int session);

  /** With 0, all that is kept. It may take long. */
  boolean snapshot(String output, long lastNanos);

  void pause();

  void resume();

  void flush();

  /** Empty if it has no value. */
  String setting(String name);

  /** The names in a list of functions. If the file has a mistake, there are none, and a warning says why. */
  String[] functionList(String path);

  void nameTrack(long track, String name);

  /** Sends the calling platform thread's records to one of Extrae's virtual threads. */
  void resumeVirtualThread(long id);

  void suspendVirtualThread();

  /** Returns 0 if nothing was recorded. */
  long beginScope(long track, int region);

  void endScope(long track, int region, long scope);

  /** The result fits in a {@code char}. */
  int defineKey(String name);

  /**
   * For an open scope, or with region 0 for the track's innermost region. Key 0 records nothing. This and the next may
   * be called during a pause, and then do nothing.
   */
  void integerAttribute(long track, int region, long scope, int key, long value);

  void realAttribute(long track, int region, long scope, int key, double value);

  /** The first {@code length} characters of the text. */
  void textAttribute(long track, int region, long scope, int key, String text, int length);

  /** Those before the buffer's position, as {@link Attributes} packs them. */
  void packedAttributes(long track, int region, long scope, CharBuffer packed);

  void markWith(long track, String text, CharBuffer packed);

  /** Returns the span, which is also its track and is negative, or 0 if nothing was recorded. The parent may be 0. */
  long beginSpan(long parent, int region);

  void endSpan(long span);

  /** Begins the track's work for the span. Returns its scope, or 0 if nothing was recorded. */
  long enterSpan(long track, long span);

  void leaveSpan(long track, long span, long scope);

  boolean enter(long track, int clock, long time, int region);

  void leave(long track, int clock, long time, int region);

  void span(long track, int clock, long time, int region, long end);

  /** Enters a user function, and returns whether that was recorded. Address 0 leaves it. */
  boolean setFunction(long track, long address);

  void event(long track, int clock, long time, int type, long value);

  /** On the calling platform thread. */
  void eventWithCounters(int type, long value);

  /** The first {@code count} pairs, of which there must be at least one. */
  void events(long track, int count, int type1, long value1, int type2, long value2, int type3, long value3,
      int type4, long value4);

  void eventArrays(long track, int[] types, long[] values);

  void real(long track, int clock, long time, int type, double value);

  void mark(long track, int clock, long time, String text);

  void message(long track, int clock, long time, boolean isSend, int partner, int tag, long size, long id);

  /** Returns 0 if nothing was recorded. */
  long beginFlow(long track, int clock, long time);

  void endFlow(long track, int clock, long time, long flow);
}
