package io.extraesdk.internal;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The spans that a thread works for, as a list from the innermost. Like {@link ThreadState} it is shared, so an entry
 * is an array. Leaving only empties the entry, so that a span which is left out of turn does not become current again.
 */
public final class CurrentSpan {
  private static final int HANDLE = 0;
  private static final int OUTER = 1;
  private static final ThreadLocal<Object[]> INNERMOST = ThreadState.shared(1);

  private CurrentSpan() {}

  /** The handle of the calling thread's span, or null. */
  public static AtomicLong get() {
    Object[] entry = openFrom(INNERMOST.get());
    return entry != null ? (AtomicLong) entry[HANDLE] : null;
  }

  /** It is apart from {@link #enter}, so that a full heap cannot stop that. */
  public static Object[] entryFor(AtomicLong handle) {
    Object[] outer = openFrom(INNERMOST.get());
    if (outer != null) {
      outer[OUTER] = openFrom((Object[]) outer[OUTER]);
    }
    return new Object[] {handle, outer};
  }

  public static void enter(Object[] entry) {
    INNERMOST.set(entry);
  }

  public static void leave(Object[] entry) {
    entry[HANDLE] = null;
  }

  private static Object[] openFrom(Object[] first) {
    Object[] entry = first;
    while (entry != null && entry[HANDLE] == null) {
      entry = (Object[]) entry[OUTER];
    }
    return entry;
  }
}
