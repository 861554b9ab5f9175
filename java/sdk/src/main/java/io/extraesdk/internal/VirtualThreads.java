package io.extraesdk.internal;

/**
 * A JDK virtual thread records on a track of its own, whichever carrier it is on. Each call passes the track, so
 * nothing has to watch threads mount and unmount.
 */
public final class VirtualThreads {
  private static final long FIBER_BIT = Long.MIN_VALUE;
  // Null before JDK 19. Testing the class is free, where Thread.isVirtual would need a method handle.
  private static final Class<?> TYPE = findType();
  private static final ThreadLocal<State> STATES = new ThreadLocal<>();
  // A thread needs to see only its own store.
  private static boolean hasAnyChosen;

  private static final class State {
    private long chosenTrack;
    private int namedInEpoch;
    private String givenName;
  }

  private VirtualThreads() {}

  public static boolean isCurrent() {
    return TYPE != null && TYPE.isInstance(Thread.currentThread());
  }

  /** The calling thread's track, or 0 for a platform thread. */
  public static long track() {
    return isCurrent() ? trackOfVirtualThread() : 0;
  }

  /** Sends the calling virtual thread's records to that track, or back to its own with 0. */
  public static void choose(long track) {
    hasAnyChosen = true;
    state().chosenTrack = track;
  }

  @SuppressWarnings("deprecation") // Java 8 has no threadId
  private static long trackOfVirtualThread() {
    Thread thread = Thread.currentThread();
    long track = thread.getId() | FIBER_BIT;
    String name = thread.getName();
    return name.isEmpty() && !hasAnyChosen ? track : namedOrChosen(track, name);
  }

  private static long namedOrChosen(long track, String name) {
    State state = state();
    if (state.chosenTrack != 0) {
      return state.chosenTrack;
    }
    if (name.isEmpty() || !Backends.isOpen()) {
      return track;
    }
    int epoch = Backends.get().epoch();
    if (state.namedInEpoch != epoch || !name.equals(state.givenName)) {
      state.namedInEpoch = epoch;
      state.givenName = name;
      Backends.get().nameTrack(track, name);
    }
    return track;
  }

  private static State state() {
    State state = STATES.get();
    if (state == null) {
      state = new State();
      STATES.set(state);
    }
    return state;
  }

  private static Class<?> findType() {
    try {
      return Class.forName("java.lang.BaseVirtualThread", false, null);
    } catch (ClassNotFoundException | SecurityException absent) {
      return null;
    }
  }
}
