package io.extraesdk.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The spans that a thread works for, as a list from the innermost. Like {@link ThreadState} it is shared, so an entry
 * is an array. Leaving only empties the entry, so that a span which is left out of turn does not become current again.
 */
public final class CurrentSpan {
  private static final int HANDLE = 0;
  private static final int OUTER = 1;
  // What ThreadState.IS_SKIPPING was before.
  private static final int FORMER_STATE = 2;
  // Null, or the slice that shows the work: the span's id or 0, a track, and a scope that is 0 unless it is open.
  private static final int SLICE = 3;
  private static final int SPAN = 0;
  private static final int TRACK = 1;
  private static final int SCOPE = 2;
  private static final ThreadLocal<Object[]> INNERMOST = ThreadState.shared(1);

  private CurrentSpan() {}

  /** The handle of the calling thread's span, or null. */
  public static AtomicLong get() {
    Object[] entry = openFrom(INNERMOST.get());
    return entry != null ? (AtomicLong) entry[HANDLE] : null;
  }

  /** It is apart from {@link #enter}, so that a full heap cannot stop that. */
  public static Object[] entryFor(AtomicLong handle, long[] slice) {
    Object[] outer = openFrom(INNERMOST.get());
    if (outer != null) {
      outer[OUTER] = openFrom((Object[]) outer[OUTER]);
    }
    return new Object[] {handle, outer, ThreadState.current()[ThreadState.IS_SKIPPING], slice};
  }

  public static void enter(Object[] entry) {
    INNERMOST.set(entry);
    ThreadState.current()[ThreadState.IS_SKIPPING] = ThreadState.IN_SPAN;
  }

  public static void leave(Object[] entry) {
    Object[] inner = null;
    Object[] each = openFrom(INNERMOST.get());
    while (each != null && each != entry) {
      inner = each;
      each = openFrom((Object[]) each[OUTER]);
    }
    entry[HANDLE] = null;
    if (each != null && inner != null) {
      inner[FORMER_STATE] = entry[FORMER_STATE];
    } else if (each != null) {
      ThreadState.current()[ThreadState.IS_SKIPPING] = (Long) entry[FORMER_STATE];
    }
  }

  public static long[] sliceFor(long span) {
    return new long[] {span, 0, 0};
  }

  public static void beginSlice(long[] slice) {
    if (slice[SPAN] != 0 && Backends.isOpen()) {
      slice[TRACK] = VirtualThreads.track();
      slice[SCOPE] = Backends.get().enterSpan(slice[TRACK], slice[SPAN]);
    }
  }

  /** Ends it, and keeps it from beginning again. */
  public static void finishSlice(long[] slice) {
    endSlice(slice);
    slice[SPAN] = 0;
  }

  /**
   * Ends the thread's slices, since a trace has no other way to say that it works for no span. One with a region open
   * inside it must go on. Returns those that are to begin again, from the innermost.
   */
  public static List<long[]> interruptSlices() {
    List<long[]> ended = new ArrayList<>();
    long state = ThreadState.current()[ThreadState.IS_SKIPPING];
    Object[] entry = openFrom(INNERMOST.get());
    while (entry != null && state == ThreadState.IN_SPAN) {
      long[] slice = (long[]) entry[SLICE];
      if (slice != null && slice[SCOPE] != 0) {
        ended.add(slice);
        endSlice(slice);
      }
      state = (Long) entry[FORMER_STATE];
      entry = openFrom((Object[]) entry[OUTER]);
    }
    return ended;
  }

  private static void endSlice(long[] slice) {
    long scope = slice[SCOPE];
    slice[SCOPE] = 0;
    if (scope != 0) {
      Backends.get().leaveSpan(slice[TRACK], slice[SPAN], scope);
    }
  }

  private static Object[] openFrom(Object[] first) {
    Object[] entry = first;
    while (entry != null && entry[HANDLE] == null) {
      entry = (Object[]) entry[OUTER];
    }
    return entry;
  }
}
