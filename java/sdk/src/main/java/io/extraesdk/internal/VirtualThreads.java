package io.extraesdk.internal;

/**
 * A JDK virtual thread records on a track of its own, whichever carrier it is on. Each call passes the track, so
 * nothing has to watch threads mount and unmount.
 */
public final class VirtualThreads {
  private static final long FIBER_BIT = Long.MIN_VALUE;
  // Null before JDK 19. Testing the class is free, where Thread.isVirtual would need a method handle.
  private static final Class<?> TYPE = findType();
  private static final ThreadLocal<Long> CHOSEN = new ThreadLocal<>();
  // A thread needs to see only its own store.
  private static boolean hasAnyChosen;

  private VirtualThreads() {}

  public static boolean isCurrent() {
    return TYPE != null && TYPE.isInstance(Thread.currentThread());
  }

  /** The calling thread's track, or 0 for a platform thread. Call it only once a back end is loaded. */
  public static long track() {
    return track(null);
  }

  /** The same for a caller that has the {@link ThreadState} at hand. */
  public static long track(long[] state) {
    return isCurrent() ? trackOfVirtualThread(state) : 0;
  }

  /** Sends the calling virtual thread's records to that track, or back to its own with 0. */
  public static void choose(long track) {
    hasAnyChosen = true;
    CHOSEN.set(track != 0 ? track : null);
  }

  @SuppressWarnings("deprecation") // Java 8 has no threadId
  private static long trackOfVirtualThread(long[] state) {
    Long chosen = hasAnyChosen ? CHOSEN.get() : null;
    if (chosen != null) {
      return chosen;
    }
    Thread thread = Thread.currentThread();
    long track = thread.getId() | FIBER_BIT;
    String name = thread.getName();
    if (!name.isEmpty()) {
      nameOnce(state != null ? state : ThreadState.current(), track, name);
    }
    return track;
  }

  private static void nameOnce(long[] state, long track, String name) {
    long naming = (long) Backends.get().epoch() << Integer.SIZE ^ System.identityHashCode(name);
    if (state[ThreadState.NAMING] != naming && Backends.isOpen()) {
      state[ThreadState.NAMING] = naming;
      Backends.get().nameTrack(track, name);
    }
  }

  private static Class<?> findType() {
    try {
      return Class.forName("java.lang.BaseVirtualThread", false, null);
    } catch (ClassNotFoundException | SecurityException absent) {
      return null;
    }
  }
}
